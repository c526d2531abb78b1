"""Letting someone in: as whom, and to which seat. Where that is unclear, they are asked."""

from __future__ import annotations

from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.tokens import quoted
from dirtyaces_tui.english import humanised, series
from dirtyaces_tui.language.vocabulary import SPECTATOR
from dirtyaces_tui.table.codes import is_guest
from dirtyaces_tui.table.live.people import kept_seat, seat_named
from dirtyaces_tui.table.live.seating import (
    add_seat,
    give_seat,
    has_room,
    names_taken,
    roles_to_try,
)
from dirtyaces_tui.table.live.table import Change, Table
from dirtyaces_tui.table.names import UNNAMED, are_alike, unlike
from dirtyaces_tui.table.store.records import VACANT, Member, Person

# In place of a vacant seat's name: none of those.
NEW_SEAT = "new"


class NameOfAnother(Refusal):
    """They may be that person, on another key. With another name they would be let in."""


async def admit(
    change: Change, person: Person, role: str, *, seat: str = "", or_watch: bool = False
) -> str:
    """`role` may be empty, for any, and `seat` names a vacant one.

    Returns what to tell someone who is left watching, when they wanted a seat.
    """
    table, record = change.table, change.table.record
    if person.id in record.removed:
        raise Refusal("table", "You were removed from that table.")
    member = record.member(person.id)
    if record.seat_of(person.id) is not None or (role == SPECTATOR and member):
        return ""
    if record.archived:
        raise Refusal("table", "That table is archived, and takes nobody new.")
    if role == SPECTATOR:
        _watch(change, person)
        return ""
    roles = roles_to_try(table, role)
    own = _seat_asked_for(table, seat) if seat else _own_seat(table, person)
    own = own if own and role in ("", own.role) else None
    if not (own or member):
        _check_not_returning(table, person.name)
    leader = table.game.program.book.leading_role
    wants_to_lead = leader is not None and leader.name == (own.role if own else role)
    vacant = [] if seat == NEW_SEAT else [s for s in vacant_seats(table) if s.role in roles]
    roomy = [name for name in roles if has_room(table, name)]
    if wants_to_lead and (own or vacant or roomy) and person.id not in _keepers(table, person):
        return _ask_to_lead(change, person)
    if not own and is_unclear(table, vacant, bool(roomy)):
        return _ask_which(change, person, vacant, bool(roomy))
    if taken := own or next(iter(vacant), None):
        _take(change, person, taken)
    elif roomy:
        member = _enrol(change, person, roomy[0])
        _give_up_name(table, member)
        change.announce(f"{member.name} sits down as {humanised(roomy[0])}.")
        await add_seat(change, roomy[0], member.name, person.id)
    elif or_watch and record.admits_spectators:
        _watch(change, person)
    else:
        watch = f" To watch: /join {record.code} spectator" if record.admits_spectators else ""
        which = f"{humanised(role)} seat" if role else "seat"
        raise Refusal("table", f"Every {which} is taken.{watch}")
    return ""


def vacant_seats(table: Table) -> list[Seat]:
    return [seat for seat in table.game.state.seats if table.record.occupants[seat.id] == VACANT]


def is_unclear(table: Table, vacant: list[Seat], has_room: bool) -> bool:
    """Whether a newcomer must say which seat is theirs. One that was left is for whoever comes."""
    names = {seat.name for seat in vacant}
    owners = [each.person for each in table.record.members if each.name in names]
    is_key_lost = any(not (table.is_here(person) or is_guest(person)) for person in owners)
    return len(vacant) > 1 or is_key_lost or (has_room and bool(owners))


def _keepers(table: Table, person: Person) -> list[str]:
    """Whoever is making a table is not yet at it."""
    return table.keepers() if table.record.members else [person.id]


def _seat_asked_for(table: Table, typed: str) -> Seat | None:
    if typed == NEW_SEAT:
        return None
    seat = seat_named(table, typed, in_full=True)
    if table.record.occupants[seat.id] != VACANT:
        raise Refusal("table", f"{seat.name}'s seat is not vacant.")
    return seat


def _own_seat(table: Table, person: Person) -> Seat | None:
    if member := table.record.member(person.id):
        return kept_seat(table, member)
    return next((seat for seat in vacant_seats(table) if are_alike(seat.name, person.name)), None)


def _check_not_returning(table: Table, name: str) -> None:
    """Someone who comes back on another key would otherwise become a second player."""
    for member in table.record.members:
        is_away = not table.is_here(member.person)
        if is_away and name != UNNAMED and are_alike(member.name, name):
            has_seat = table.seat_of(member.person) or kept_seat(table, member)
            is_keeper = member.person in table.keepers()
            lost = f"have the seat freed with /give {quoted(member.name)}, and come again"
            lost = "ask the host for a way back in" if is_keeper or not has_seat else lost
            raise NameOfAnother(
                "name",
                f"{member.name} {'already has a seat' if has_seat else 'is already'} here, under "
                "another ssh key, and is away. If that is you, come with that key (ssh -i) or "
                f"your rejoin line, and /link lets this one in too. If it is lost, {lost}. "
                "If you are someone else, pick another name (/nick).",
            )


def _ask_to_lead(change: Change, person: Person) -> str:
    """Whoever has that seat can delete the table, so it is never simply taken."""
    table = change.table
    keeper = next(filter(None, map(table.record.member, table.keepers())), None)
    who = keeper.name if keeper else "The host"
    if not (table.record.admits_spectators or table.record.member(person.id)):
        raise Refusal("table", f"{who} runs that table. Join as a player, and ask for /dealer")
    name = _watch(change, person).name
    change.announce(f"{name} asks to run the table. {who} can agree: /dealer {quoted(name)}")
    return f"{who} runs the table now, and has been asked to hand it to you."


def _ask_which(change: Change, person: Person, vacant: list[Seat], has_room: bool) -> str:
    record = change.table.record
    names = [quoted(seat.name) for seat in vacant] + ([NEW_SEAT] if has_room else [])
    can_wait = record.admits_spectators or record.member(person.id)
    lead = "/table sit " if can_wait else f"/join {record.code} seat="
    question = f"Which seat is yours? {series((lead + name for name in names), 'or')}"
    if not can_wait or record.member(person.id):
        raise Refusal("table", question)
    _watch(change, person)
    return question


def _take(change: Change, person: Person, seat: Seat) -> None:
    record = change.table.record
    if not record.member(person.id) and are_alike(seat.name, person.name):
        # They are that person again, on a new key, and the old one gets nothing more.
        record.members = [each for each in record.members if each.name != seat.name]
    give_seat(change, seat, _enrol(change, person, seat.role, leaving=seat))


def _give_up_name(table: Table, member: Member) -> None:
    """Of a seat that was kept for them, when they take another."""
    if kept := kept_seat(table, member):
        kept.name = unlike(f"Seat{kept.id + 1}", names_taken(table))


def _enrol(change: Change, person: Person, role: str, leaving: Seat | None = None) -> Member:
    record = change.table.record
    if member := record.member(person.id):
        return member
    # Whoever loses a seat stays to watch, so seats too are a way to add spectators.
    _trim_spectators(change.table, change.table.limits.spectators)
    taken = names_taken(change.table, role)
    if leaving:
        taken.remove(leaving.name)
    record.members.append(Member(person.id, unlike(person.name, taken), record.lines))
    change.people.append(person)
    return record.members[-1]


def _watch(change: Change, person: Person) -> Member:
    table, record = change.table, change.table.record
    if member := record.member(person.id):
        return member
    if not record.admits_spectators:
        raise Refusal("table", "That table admits no spectators.")
    if _trim_spectators(table, table.limits.spectators - 1) >= table.limits.spectators:
        raise Refusal("table", f"That table has its limit of {table.limits.spectators} spectators.")
    # Someone who comes back to watch keeps the name that their empty seat has.
    own = _own_seat(table, person)
    is_free = own and own.name not in (each.name for each in record.members)
    member = _enrol(change, person, "", leaving=own if is_free else None)
    if own and is_free and own.name != member.name:
        own.name, change.touched_game = member.name, True
    change.announce(f"{member.name} is watching.")
    return member


def _trim_spectators(table: Table, most: int) -> int:
    """Forgets those over `most` who are away, earliest first. Returns how many are left."""
    record = table.record
    watching = [each for each in record.members if record.seat_of(each.person) is None]
    away = [m for m in watching if not table.is_here(m.person) and m.person != record.maker]
    away = [each for each in away if not kept_seat(table, each)]
    forgotten = away[: max(0, len(watching) - most)]
    record.members = [each for each in record.members if each not in forgotten]
    return len(watching) - len(forgotten)
