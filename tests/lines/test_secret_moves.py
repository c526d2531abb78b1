"""At a live table, nothing that others receive depends on who makes the secret moves."""

import time
from functools import cache

import pytest

from dirtyaces_tui.language.library import Library
from dirtyaces_tui.lines.json_mode import JsonMode
from dirtyaces_tui.lines.line_mode import LineMode
from dirtyaces_tui.table import codes
from dirtyaces_tui.table.live.bot_runner import BotRunner
from tests.support.conversations import Talk
from tests.support.games import SMALL_GAMES
from tests.support.tables import do, log, look, refusal, until, upload

NAMES = ("dee", "ann", "bo", "cy", "di")
PROBES = ["/look", "/moves", "/who", "/why", "/back", "/history", "/tables", "/go", "/take bo"]
# By day these would be obeyed.
AT_NIGHT = ["/skip", "/howl", "/accuse", "/answer bo", "/answer cy", "/drop bo", "/drop cy"]


@cache
def library():
    return Library.shipped(SMALL_GAMES)


async def village(open_room, wolf):
    """Dee made the table, and so runs it."""
    for seed in range(50):
        room = open_room(library=library(), seed=str(seed))
        visits = dict(zip(NAMES, await room.table("lantern_hollow", *NAMES), strict=True))
        if visits[wolf].table.game.state.questions[0].seat.name == wolf:
            return room, visits
    raise AssertionError(f"No seed makes {wolf} the wolf.")


async def all_received(open_room, wolf, mode):
    room, visits = await village(open_room, wolf)
    dee = visits["dee"]
    readers = [dee, visits["ann"], await room.spectator("sam", dee)]
    talks, screens = [Talk(mode, visit) for visit in readers], []
    script = [
        (wolf, "/howl"),
        (wolf, "/back"),
        (wolf, "/take di"),
        ("dee", "/undo"),
        ("dee", "/drop"),
        ("dee", "/undo"),
        (wolf, "/take di"),
        ("ann", "/accuse dee"),
    ]
    for name, line in script:
        is_night = dee.table.game.state.phase == "night"
        for talk in talks:
            for probe in PROBES + AT_NIGHT if is_night else PROBES:
                await talk.type(probe)
            view = await talk.visit.view()
            screens.append((view._replace(id=""), await talk.visit.lobby_view()))
        await do(visits[name], line)
        for talk in talks:
            await talk.type()
    for talk in talks:
        await talk.end()
    return [talk.output.encode() for talk in talks], screens


@pytest.mark.parametrize(
    ("mode", "waiting"), [(JsonMode, b'"waiting": true'), (LineMode, b"The table is waiting.")]
)
async def test_others_receive_the_same_bytes_whoever_the_wolf_is(
    open_room, monkeypatch, mode, waiting
):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000.0)
    code = codes.new_code()
    monkeypatch.setattr(codes, "new_code", lambda: code)
    one, other = [await all_received(open_room, wolf, mode) for wolf in ("bo", "cy")]
    assert one == other
    assert all(waiting in output and b"door stands open" in output for output in one[0])


async def test_the_wolf_is_awaited_in_their_own_view_and_lobby(open_room):
    _, visits = await village(open_room, "bo")
    for name, visit in visits.items():
        is_wolf = name == "bo"
        assert (await look(visit))["awaited"] == (["bo"] if is_wolf else [])
        assert (await visit.glance()).awaited == (["bo"] if is_wolf else [])
        assert ("your turn" in (await visit.lobby_view()).offers[0].news) == is_wolf


async def test_whoever_runs_the_table_can_answer_for_the_wolf_without_learning_who(open_room):
    _, visits = await village(open_room, "bo")
    dee = visits["dee"]
    assert await refusal(dee, "/answer bo") == await refusal(dee, "/answer cy")
    await do(dee, "/answer")
    assert "(Table) dee answers for someone, with a bot's pick." in await log(dee)
    assert (await look(dee))["phase"] == "day"
    await do(dee, "/undo")
    assert (await log(dee))[-1].startswith("(Table) dee undoes the last move.")


async def test_a_bot_that_leaves_time_before_a_secret_move_is_not_named(open_room):
    _, visits = await village(open_room, "bo")
    dee, table = visits["dee"], visits["dee"].table
    table.is_urged = True
    await do(dee, "/bot bo")
    assert (await BotRunner(table, 1).plan()).is_secret
    # The table's own bot clears this as it begins to wait.
    await until(lambda: not table.is_urged)
    assert (await dee.view()).lingering == ""


async def test_a_secret_action_stays_secret_over_a_change_of_rules_and_in_a_fault(parlour):
    dee, ann, bo = parlour
    await do(ann, "/seal 4")
    rules = """\
    action sneak by player awaited secretly
      require rich: me.wager = 4 else "Not you."
      then trip(me)
    step trip(who: player)
      set pot = first(who.tucked).value
    remove action play
    """
    assert (await upload(dee, rules)).ok
    assert [(await look(each))["awaited"] for each in parlour] == [[], ["ann"], []]
    assert (await look(bo))["waiting"]
    await refusal(ann, "/sneak")
    report = (await log(dee))[-1]
    assert report.startswith("(Fault)")
    assert "ann" not in report
