"""Builds the view of a table, or of the lobby, for one person."""

from __future__ import annotations

from collections.abc import Iterator

from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.language.vocabulary import SPECTATOR
from dirtyaces_tui.table.live import seating
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.store.records import BOT, VACANT, Person
from dirtyaces_tui.table.views import Glance, LobbyView, Offer, Presence, Status, TableView

_TO_LOBBY = Offer("Back to the lobby", "/table lobby", "Your seat and the story are kept.")


async def table_view(lobby: Lobby, table: Table, person: Person) -> TableView:
    """With the table's lock held."""
    record, seat = table.record, table.seat_of(person.id)
    member, runs_table = record.member(person.id), person.id in table.keepers()
    game = await table.game_view(seat)
    notice = table.rules_notice.text if runs_table and table.rules_notice else ""
    if runs_table and table.viewer.faults:
        fault = table.viewer.faults[0]
        notice = f"{fault.place}: {fault.message}"
    return TableView(
        id=record.id,
        title=record.title,
        game_title=table.rules.game.title,
        scene=record.scene,
        invitation=lobby.ssh_line(record.code),
        you=member.name if member else person.name,
        runs_table=runs_table,
        paused=record.paused,
        people=tuple(_people(table)),
        game=game._replace(actions=()) if record.paused or record.archived else game,
        notice=notice,
        offers=tuple(_offers(table, seat, runs_table)),
        lingering=game.seats[table.lingering].name if seat and table.lingering is not None else "",
    )


async def glance(table: Table, person: Person) -> Glance:
    """With the table's lock held."""
    record, member = table.record, table.record.member(person.id)
    awaited = [seat.name for seat in await table.work(table.viewer.awaited)]
    you, people = member.name if member else person.name, tuple(_people(table))
    return Glance(record.id, table.version, record.title, you, record.paused, awaited, people)


async def lobby_view(lobby: Lobby, person: Person, notice: str) -> LobbyView:
    tables = sorted(await lobby.store.summaries(person.id), key=lambda each: each.archived)
    returns = [
        Offer(
            f"{'Read' if each.archived else 'Return to'} {each.title}",
            f"/open {each.code}",
            f"{each.game}, with {', '.join(m.name for m in each.record.members)}."
            if each.record
            else "This table is damaged.",
        )
        for each in tables
    ]
    others = [
        Offer("Practice", "/practice", "Learn a game with bots, right now.", has_form=True),
        Offer("New table", "/new", "Pick a game, and invite friends with one line.", has_form=True),
        Offer("Join a table", "/join", "With the code that a friend sent you.", has_form=True),
        Offer("Change your name", "/nick", f"You are {person.name}.", has_form=True),
        Offer("Quit", "/quit", "Your seats are kept."),
    ]
    open_count = sum(not each.archived for each in tables)
    return LobbyView(person.name, (*returns[:open_count], *others, *returns[open_count:]), notice)


def _people(table: Table) -> Iterator[Presence]:
    record = table.record
    here = {attendee.person.id for attendee in table.attendees}
    statuses: dict[str, Status] = {**dict.fromkeys(here, "here"), BOT: "bot", VACANT: "vacant"}
    for occupant, seat in zip(record.occupants, table.game.state.seats, strict=True):
        status = statuses.get(occupant, "away")
        yield Presence(seat.name, seat.id, seat.role, status)
    for member in record.members:
        if member.person in here and member.person not in record.occupants:
            yield Presence(member.name, None, SPECTATOR, "here")


def _offers(table: Table, seat: Seat | None, runs_table: bool) -> Iterator[Offer]:
    record, state = table.record, table.game.state
    if record.archived:
        if runs_table:
            yield Offer("Reopen", "/table archive off", "This table is archived.")
        yield _TO_LOBBY
        return
    if record.paused:
        # Not the first, so that an Enter meant for a move cannot undo the pause.
        yield Offer("Paused", "/table x", "Take the time you need.", urgent=True)
        yield Offer("Resume", "/table resume", "When everyone is ready.", urgent=True)
        return
    roles = table.game.program.book.roles
    has_room = any(seating.has_room(table, name) for name in roles if not roles[name].runs_table)
    if runs_table and not state.started:
        missing = seating.shortfall(table)
        refusal = f"The game needs {missing}: invite them, or add a bot." if missing else ""
        yield Offer("Start", "/start", "Begin. Latecomers can still join.", refusal, urgent=True)
        if has_room:
            yield Offer("Add a bot", "/table bot", "It takes a free seat.")
        yield Offer(
            "Variants and settings", "/table settings", "They can change later too.", has_form=True
        )
    if runs_table and (notice := table.rules_notice):
        label = "Accept the new rules" if notice.loads else "See why the new rules do not load"
        yield Offer(label, "/table accept", notice.text)
    if seat is None and (has_room or VACANT in record.occupants):
        yield Offer("Take a seat", "/table sit", "There is one free.")
    if state.finished:
        yield _TO_LOBBY
