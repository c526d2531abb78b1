"""/roll, and the story of a game that has its own cards."""

import re

import pytest

from tests.support.tables import do, log, page, refusal, upload


@pytest.mark.parametrize(
    ("typed", "asked", "words"),
    [
        ("2d6+1", "2d6+1", ""),
        ("d20", "1d20", ""),
        ("2D6 - 1", "2d6-1", ""),
        ("2 d 6 − 1 to climb", "2d6-1", "to climb"),
        ("d8 + d6 - 2d4, with luck", "1d8+1d6-2d4", "with luck"),
        ("d% - 3 dogs bark", "1d100-3", "dogs bark"),
        ("２ｄ６＋１攻撃", "2d6+1", "攻撃"),
        ("3d6 - sneaking", "3d6", "sneaking"),
        ("d6 [6] = 6", "1d6", "(6) = 6"),
    ],
)
async def test_dice_are_read_as_people_type_them(parlour, typed, asked, words):
    _, ann, bo = parlour
    await do(ann, f"/roll {typed}")
    pattern = r"\(Roll\) ann rolls (\S+): (.*?) = (-?\d+)(?: · “(.*)”)?"
    found = re.fullmatch(pattern, (await log(bo))[-1])
    assert (found[1], found[4] or "") == (asked, words)
    signed = re.findall(r"([+-]?)([^+-]+)", found[2])
    sums = (int(f"{sign}1") * sum(map(int, re.findall(r"\d+", part))) for sign, part in signed)
    assert sum(sums) == int(found[3])


async def test_what_cannot_be_rolled_is_refused(parlour):
    ann = parlour[1]
    for typed in ("", "7", "dice", "2d6+", "2d6 * 2", "4d6kh3", "4d6 kh3", "d6 d8", "2d6 + wits"):
        assert "Write dice like" in await refusal(ann, f"/roll {typed}")
    limits = {"101d6": "100 dice", "0d6": "100 dice", "d1": "sides", "d" + "9" * 900: "sides"}
    limits |= {"d6+1000001": "1,000,000", "d6" + "+1" * 20: "20 parts", "d6 " + "a" * 201: "200"}
    for typed, why in limits.items():
        assert why in await refusal(ann, f"/roll {typed}")


async def test_a_roll_stands_and_changes_no_deal(parlour):
    dee, ann, _ = parlour
    await do(dee, "/move top from ann.hand to bo.hand")
    shuffles = dee.table.game.state.shuffles
    await do(ann, "/roll 3d6")
    await do(dee, "/undo !")
    await refusal(ann, "/retract")
    (rolled,) = [each for each in await ann.lines_before(10**9, 20) if each.kind == "roll"]
    assert not rolled.is_undone and dee.table.game.state.shuffles == shuffles


async def test_a_game_with_its_own_roll_points_to_the_tables(parlour):
    dee, ann, _ = parlour
    assert (await upload(dee, 'action roll\n  tell "Rolled."')).ok
    assert "/table roll" in await refusal(ann, "/roll 2d6")
    await do(ann, "/table roll 2d6")


async def test_a_line_that_names_an_own_card_outlives_its_deck(parlour):
    dee, ann, _ = parlour
    rules = """
    deck omens by words
      crow "<b>Crow</b>": "It waits."
    the table has
      sky: pile starting with omens, seen by everyone
    action gaze
      tell "There is {sky}."
    """
    assert (await upload(dee, rules)).ok
    await do(ann, "/gaze")
    assert "It waits." in page(await do(ann, "/look crow"))
    assert "It waits." in page(await do(ann, "/rules crow"))
    assert (await upload(dee, 'action gaze\n  tell "Nothing."')).ok
    assert "(Game) There is <b>Crow</b>." in await log(ann)
