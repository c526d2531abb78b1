"""What scripts rely on."""

import re

import pytest

from dirtyaces_server.client.lines import OverlongLine
from dirtyaces_tui.lines.json_mode import JsonMode
from dirtyaces_tui.table.commands import COMMANDS
from tests.support.tables import do


def replies(objects):
    return [each for each in objects if "event" not in each]


async def test_each_line_gets_exactly_one_reply_in_order_and_all_else_is_an_event(talk, parlour):
    lines = {"": False, "Hello": True, "/": False, "/nope": False, "/bet": True, "  ": False}
    lines |= {"/play zz": False, '{"a": 1}': True, OverlongLine(8): False, "/look": True}
    objects = await talk(JsonMode, parlour[1]).objects(*lines)
    assert [each["ok"] for each in replies(objects)] == list(lines.values())
    assert all(each["ok"] or each["why"] for each in replies(objects))
    assert all(("ok" in each) != ("event" in each) for each in objects)


async def test_every_command_answers_in_json(talk, parlour):
    lines = [f"/{name}" for name in COMMANDS if name not in ("quit", "lobby", "write")]
    assert len(replies(await talk(JsonMode, parlour[0]).objects(*lines))) == len(lines)


async def test_nothing_is_read_after_quit(talk, parlour):
    ann = talk(JsonMode, parlour[1])
    assert replies(await ann.objects("/quit", "/bet")) == [{"ok": True}]
    assert ann.task.done()


async def test_a_card_is_its_code_and_a_hidden_one_is_null(talk, parlour):
    [reply] = replies(await talk(JsonMode, parlour[1]).objects("/look"))
    _, own, other = (seat["fields"] for seat in reply["view"]["seats"])
    assert reply["view"]["you"] == "ann"
    assert all(re.fullmatch("(10|[2-9JQKA])[HDCS]", card) for card in own["hand"])
    assert (other["hand"], other["wager"]) == ([None] * 3, {"hidden": True})


async def test_a_view_has_no_log_presence_or_clock(talk, parlour):
    dee, ann, bo = parlour
    script = talk(JsonMode, ann)
    before = replies(await script.objects("/look"))
    bo.close()
    await do(dee, "Hello", "/scene Noon", "/code", "/x", "/set pot 5", "/undo")
    assert replies(await script.objects("/look")) == before


async def test_moves_come_best_first_and_every_example_is_accepted(talk, parlour):
    dee, ann, _ = parlour
    await do(ann, "/bet", "/bet")
    script = talk(JsonMode, ann)
    [reply] = replies(await script.objects("/moves"))
    moves = [move for move in reply["moves"] if move["action"] != "stumble"]
    assert (moves[0]["action"], moves[0]["awaited"], moves[1]["awaited"]) == ("play", True, False)
    for example in (example for move in moves for example in move["examples"]):
        assert replies(await script.objects(example)) == [{"ok": True}]
        await do(dee, "/undo")


async def test_a_warning_is_a_refusal_that_a_lone_mark_confirms(talk, parlour):
    objects = await talk(JsonMode, parlour[1]).objects("/bet", "/bet", "/bet", "/bet !")
    warning = {"ok": False, "why": "That is your last chip.", "confirmable": True}
    assert replies(objects)[2:] == [warning, {"ok": True}]


async def test_events_tell_of_the_table_its_lines_its_changes_and_the_way_out(talk, parlour):
    dee, ann, bo = parlour
    script = talk(JsonMode, ann)
    assert [each["event"] for each in await script.objects()][:2] == ["hello", "table"]
    await do(dee, "/poll", "/whisper ann Psst")
    events = await script.objects()
    [line] = [each for each in events if each["event"] == "line"]
    whisper = {"kind": "whisper", "speaker": "dee", "text": "Psst", "detail": "ann"}
    newer = {"voice": "", "at": ann.table.recent[-1].at, "weight": "story", "calls_you": True}
    assert line == {"event": "line", "number": line["number"], **whisper, **newer}
    bo.close()
    people = {"dee": "here", "ann": "here", "bo": "away"}
    changed = {"event": "changed", "awaited": ["ann", "bo"], "paused": False, "people": people}
    assert await script.objects() == [changed]
    await do(dee, "/remove ann")
    assert await script.objects() == [
        {"event": "lobby", "why": "You are no longer at dee's table."}
    ]


async def test_an_invitation_spends_no_line_on_a_name(room, talk, parlour):
    guest = await room.visit("cy", login=parlour[0].table.record.code, key=False)
    objects = await talk(JsonMode, guest).objects("/nick Cy", "/look")
    assert objects[0] == {"event": "hello", "you": "Guest", "rejoin": guest.rejoin_token}
    assert replies(objects)[1]["view"]["you"] == "Cy"


async def test_if_the_news_fails_the_conversation_ends_and_does_not_go_deaf(talk, parlour):
    dee, ann, _ = parlour
    script = talk(JsonMode, ann)
    await script.type()

    async def broken():
        raise KeyError

    ann.news = broken
    await do(dee, "Hello")
    with pytest.raises(KeyError):
        await script.task
