"""A move at a live table, and taking one back."""

from __future__ import annotations

import json
import logging

from dirtyaces_tui.engine.commands import split_command
from dirtyaces_tui.engine.errors import Fault, Refusal
from dirtyaces_tui.engine.explaining import explain_fault
from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.hindsight import Hindsight
from dirtyaces_tui.engine.phrases import words
from dirtyaces_tui.engine.pieces import Seat
from dirtyaces_tui.engine.saving import restore
from dirtyaces_tui.table.records import Step
from dirtyaces_tui.table.table import Change, Table

logger = logging.getLogger(__name__)
PAUSED = "The table is paused. When everyone is ready, anyone can /resume"
ARCHIVED = "This table is archived. Whoever runs it can reopen it with /archive"


def check_in_play(table: Table) -> None:
    if table.record.archived:
        raise Refusal("table", ARCHIVED)
    if table.record.paused:
        raise Refusal("table", PAUSED)


async def play(change: Change, seat: Seat, command: str, by: str) -> None:
    table = change.table
    check_in_play(table)
    outcome = await table.work(lambda: table.game.perform(seat, command))
    change.played(outcome.told)
    change.undoable(f"{seat.name}'s /{split_command(command)[0]}", seat.id, command, by)


def report_fault(change: Change, fault: Fault) -> None:
    """To whoever runs the table, with only the values that their seat may see."""
    table = change.table
    private = {
        person: words(explain_fault(fault, table.game.reading_as(table.seat_of(person))))
        for person in table.keepers()
    }
    if not (table.recent and table.recent[-1].private == private):
        logger.warning("Table %s: a fault in the rules at %s", table.record.id, fault.place)
        change.add("fault", None, private=private)


async def last_step(table: Table) -> tuple[Step, Hindsight]:
    step = await table.store.step(table.record.id, table.record.steps)
    if step is None:
        raise Refusal("table", "There is no earlier move on record.")
    return step, Hindsight(table.game.program, json.loads(step.before), step.seat, step.command)


async def go_back(change: Change, step: Step) -> None:
    """The seed and the count of shuffles go back too, so the same move deals the same cards."""
    table, now = change.table, change.table.game

    def earlier() -> Game:
        game = Game(now.program, restore(now.program, json.loads(step.before)))
        for seat in now.state.seats[len(game.state.seats) :]:
            game.add_seat(seat.role, seat.name)
        for seat, same in zip(game.state.seats, now.state.seats, strict=True):
            seat.name = same.name
        return game

    table.game = await table.work(earlier)
    table.record.steps -= 1
    change.touched_game = True
