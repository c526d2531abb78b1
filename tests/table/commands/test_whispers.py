"""A secret reaches only the person it is for, and words arrive as they were written."""

import pytest

from tests.support.tables import do, log, page, refusal, upload


@pytest.mark.parametrize(
    "line", ["/whisper dan quince", "/give bo dan", "/dealer dan", "/remove dan"]
)
async def test_nothing_goes_to_someone_whose_name_only_begins_that_way(room, parlour, line):
    dee = parlour[0]
    dan, dana = await room.spectator("dan", dee), await room.spectator("dana", dee)
    await do(dan, "/leave")
    before = await log(dana)
    assert "Name dana." in await refusal(dee, line)
    assert await log(dana) == before


async def test_a_key_that_lost_its_seat_and_has_not_been_seen_is_not_whispered_to(room, parlour):
    dee, ann, bo = parlour
    await room.spectator("annie", dee)
    ann.close()
    await do(dee, "/give ann annie")
    assert "nothing was sent" in await refusal(bo, "/whisper ann quince")


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Éloïse", "/whisper eloise"),
        ("O'Hara", "/w O’Hara"),
        ("Mary Jo", "/tell mary jo:"),
        ("Mary Jo", '/msg "Mary Jo"'),
        ("Mary Jo", "/whisper @Mary\xa0Jo,"),
        ("ivy", "\\whisper ivy"),
        ("ivy", "／whisper\u3000ivy"),
        ("ivy", "／ｗｈｉｓｐｅｒ ivy"),
        ("ivy", "⁄w ivy"),
        ("ivy", "//whisper ivy"),
        ("ivy", "\\ whisper ivy"),
        ("ivy", "\u200f/whisper ivy"),
        ("ivy", "\ufeff /Whisper ivy"),
    ],
)
async def test_a_whisper_is_taken_as_it_is_typed(parlour, name, typed):
    dee, ann, bo = parlour
    await do(bo, f"/nick {name}")
    await do(ann, f"{typed} quince\r\n\r\nand pear")
    assert (await log(bo))[-1] == f"ann (whispers to {name}): quince\n\nand pear"
    assert "quince" not in "".join(await log(dee))


@pytest.mark.parametrize(
    "typed",
    [
        "?whisper bo quince",
        ".w bo quince",
        "7whisper bo quince",
        "!note quince",
        "\\wisper bo quince",
        "\\whisper@bo quince",
        "I nod.\n/whisper bo quince",
        "/proclaim Hear me\n\n\\note quince",
    ],
)
async def test_what_may_be_a_secret_behind_a_slip_is_refused_and_never_spoken(parlour, typed):
    dee, ann, _ = parlour
    await refusal(ann, typed)
    assert "quince" not in "".join(await log(dee))


@pytest.mark.parametrize(
    "text",
    [
        "\\o/",
        "...me too",
        "'look out,' she says",
        "7 riders, and/or a dog",
        "می\u200cخواهم",
        "👩\u200d🚀 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f 1️⃣ 👍🏽",
        "Quoi\xa0? Non\u202f!",
        "雨\u3000風",
        "ខ្ញុំ\u200bស្រឡាញ់",
        "שלום\u200f!",
        "ᠬᠠᠷ\u180eᠠ",
        "One\ntwo\n\nthree",
    ],
)
async def test_speech_arrives_as_it_was_written(parlour, text):
    _, ann, bo = parlour
    await do(ann, text)
    assert (await log(bo))[-1] == f"ann: {text}"


@pytest.mark.parametrize("typed", ["cafe", "CAFÉ", "o'hara", "the  cafe"])
async def test_a_search_minds_no_accent_quote_or_space(parlour, typed):
    _, ann, bo = parlour
    await do(ann, "O’Hara waits at the\xa0café.")
    assert len((await do(bo, f"/search {typed}")).data["lines"]) == 1


async def test_the_dealer_can_be_whispered_to_as_dealer_whoever_that_is(parlour):
    dee, ann, bo = parlour
    await do(dee, "/dealer bo")
    await do(ann, "/whisper Dealer quince")
    assert (await log(bo))[-1] == "ann (whispers to bo): quince"
    assert "quince" not in "".join(await log(dee))


@pytest.mark.parametrize("ruling", ["/peek ann.hand", "/peek vault", "/set vault 3"])
async def test_what_a_ruling_showed_stays_with_whoever_made_it(room, parlour, ruling):
    dee, _, bo = parlour
    await do(dee, ruling)
    own, public = (await log(dee))[-1], (await log(bo))[-1]
    assert own != public
    await do(dee, "/dealer bo")
    assert own in await log(dee)
    assert own not in await log(bo) and public in await log(bo)


async def test_any_file_that_was_in_force_stays_readable_and_the_table_is_warned(room, parlour):
    dee, ann, _ = parlour
    for secret in ("first", "second"):
        assert (await upload(dee, f"# the {secret} trick\n")).ok
        assert "can read hidden cards" in (await log(ann))[-1]
    await do(dee, "/variant mine off", "/forget mine !")
    room.lobby.put_away(dee.table)
    ann = await room.visit("ann", login=dee.table.record.code)
    past = [each for each in (await do(ann, "/source")).data["files"] if each.startswith("mine@")]
    texts = [page(await do(ann, f"/source {name}")) for name in (*past, "mine")]
    assert ["first" in text for text in texts] == [True, False, False]
    assert "second" in texts[2]
