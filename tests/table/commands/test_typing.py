"""The table's commands take quotes and spaces as any keyboard types them."""

import pytest

from tests.support.tables import do, log, refusal


@pytest.mark.parametrize(
    "line",
    [
        "/new parlour title=The Long Road",
        "/new parlour title=“The Long Road”",
        "/new\u3000parlour\xa0title＝「The Long Road」",
        "/new title=„The Long Road“ parlour",
    ],
)
async def test_a_title_may_have_spaces(room, line):
    dee = await room.visit("dee")
    await do(dee, line)
    assert dee.table.record.title == "The Long Road"


async def test_a_title_that_may_end_in_a_variant_needs_quotes(room):
    dee = await room.visit("dee")
    assert 'title="The last duel"' in await refusal(dee, "/new dirty_aces title=The last duel")


@pytest.mark.parametrize("name", ["“Mary Jo”", "«Mary Jo»,", '"Mary Jo”:', "Mary\xa0Jo，"])
async def test_a_name_may_be_in_any_quotes(parlour, name):
    dee, ann, _ = parlour
    await do(ann, "/nick Mary Jo")
    await do(dee, f"/whisper {name} Say “when”.")
    assert (await log(ann))[-1] == "dee (whispers to Mary Jo): Say “when”."


async def test_a_voice_may_be_in_any_quotes(parlour):
    await do(parlour[0], "/as 「Marshal Krell」 “Halt,” he says.")
    assert (await log(parlour[1]))[-1] == "dee (as Marshal Krell): “Halt,” he says."
