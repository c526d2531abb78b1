"""Who sits where. Once the game has started a seat stays, cards and all, whoever leaves it."""

from __future__ import annotations

from collections.abc import Iterable

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.english import cited, counted, humanised, series, suggest
from dirtyaces_tui.language.vocabulary import SPECTATOR
from dirtyaces_tui.table.live.table import Change, Table
from dirtyaces_tui.table.sanitize import likeness, unlike
from dirtyaces_tui.table.store.records import BOT, VACANT, Member, Person

_BOT_NAMES = ("Ash", "Birch", "Cedar", "Dune", "Elm", "Fern", "Gorse", "Heath", "Ivy", "Juniper")


async def admit(change: Change, person: Person, role: str, *, or_watch: bool = False) -> None:
    """Into a vacant seat, else a new one. `role` may be empty, for any."""
    table, record = change.table, change.table.record
    if person.id in record.removed:
        raise Refusal("table", "You were removed from that table.")
    if record.seat_of(person.id) is not None or (role == SPECTATOR and record.member(person.id)):
        return
    if record.archived:
        raise Refusal("table", "That table is archived, and takes nobody new.")
    roles = [] if role == SPECTATOR else _roles_to_try(table, role)
    seats = table.game.state.seats
    vacant = [s for s in seats if record.occupants[s.id] == VACANT and s.role in roles]
    roomy = [name for name in roles if has_room(table, name)]
    if vacant:
        seat = next((each for each in vacant if each.name == person.name), vacant[0])
        give_seat(change, seat, _enrol(change, person, seat.role, leaving=seat))
    elif roomy:
        member = _enrol(change, person, roomy[0])
        change.announce(f"{member.name} sits down as {humanised(roomy[0])}.")
        await add_seat(change, roomy[0], member.name, person.id)
    elif role == SPECTATOR or (or_watch and record.admits_spectators):
        _watch(change, person)
    else:
        watch = f" To watch: /join {record.code} spectator" if record.admits_spectators else ""
        raise Refusal(
            "table", f"Every {humanised(role) + ' ' if role else ''}seat is taken.{watch}"
        )


def check_not_returning(table: Table, name: str) -> None:
    """A guest who comes back by the invitation would otherwise become a second player."""
    for member in table.record.members:
        is_away = not table.is_here(member.person) and table.seat_of(member.person)
        if is_away and likeness(member.name) == likeness(name):
            raise Refusal(
                "name",
                f"{member.name} already has a seat here, and is away. If that is you, come by your "
                f"rejoin line, or have the seat freed with /give {member.name} and try again. "
                "If not, pick another name.",
            )


def has_room(table: Table, role: str) -> bool:
    state = table.game.state
    return not state.finished and len(state.lists[role]) < table.game.program.book.roles[role].most


def shortfall(table: Table) -> str:
    """Who else is needed before the game can start."""
    state, roles = table.game.state, table.game.program.book.roles
    missing = {name: role.least - len(state.lists[name]) for name, role in roles.items()}
    return series(
        counted(count, f"more {humanised(name)}") for name, count in missing.items() if count > 0
    )


async def add_seat(change: Change, role: str, name: str, occupant: str) -> None:
    table = change.table
    outcome = await table.work(lambda: table.game.add_seat(role, name))
    table.record.occupants.append(occupant)
    change.played(outcome.told)


async def add_bot(change: Change, role: str) -> str:
    table = change.table
    roomy = [name for name in _roles_to_try(table, role) if has_room(table, name)]
    if not roomy:
        raise Refusal("table", "There is no free seat. To put a bot in someone's: /bot NAME")
    taken = set(map(likeness, names_taken(table)))
    name = next((each for each in _BOT_NAMES if likeness(each) not in taken), "Bot")
    name = unlike(name, names_taken(table))
    await add_seat(change, roomy[0], name, BOT)
    return name


def hand_over(change: Change, member: Member, by: str) -> None:
    """The member comes to run the table, and swaps seats with whoever did."""
    table, record = change.table, change.table.record
    leader, own = table.game.program.book.leading_role, table.seat_of(member.person)
    if table.keepers() == [member.person] and (not leader or (own and own.role == leader.name)):
        raise Refusal("table", f"{member.name} runs the table already.")
    change.announce(f"{by} hands the running of the table to {member.name}.")
    record.maker = member.person
    seat = next((s for s in table.game.state.seats if leader and s.role == leader.name), None)
    if seat is None or seat is own:
        return
    former = record.member(record.occupants[seat.id])
    give_seat(change, seat, member)
    if own and former:
        give_seat(change, own, former, described=f"{member.name}'s old seat")


def give_seat(change: Change, seat: Seat, member: Member, described: str = "") -> None:
    """Whatever seat the member had is left vacant."""
    table, record = change.table, change.table.record
    whose = described or ("the seat" if seat.name == member.name else f"{seat.name}'s seat")
    if (old := record.seat_of(member.person)) is not None:
        record.occupants[old] = VACANT
    for other in table.game.state.seats:
        if other is not seat and other.name == member.name:
            other.name = unlike(f"Seat{other.id + 1}", names_taken(table))
    change.announce(f"{member.name} takes {whose}, cards and all.")
    record.occupants[seat.id], seat.name = member.person, member.name
    change.touched_game = True


async def unseat(change: Change, seat: Seat) -> None:
    """Whoever had the seat is no longer at the table."""
    table, record = change.table, change.table.record
    record.members = [each for each in record.members if each.person != record.occupants[seat.id]]
    record.occupants[seat.id] = VACANT
    state = table.game.state
    if state.started:
        return

    def without_it() -> Game:
        game = Game.new(table.game.program, state.seed, state.settings)
        for other in state.seats:
            if other is not seat:
                game.add_seat(other.role, other.name)
        return game

    table.game, change.touched_game = await table.work(without_it), True
    del record.occupants[seat.id]


def rename(change: Change, member: Member, name: str) -> None:
    table, seat = change.table, change.table.seat_of(member.person)
    others = [each for each in names_taken(table, seat.role if seat else "") if each != member.name]
    if unlike(name, others) != name:
        raise Refusal("name", f"{cited(name)} is too like another name at this table.")
    change.announce(f"{member.name} is now called {name}.")
    member.name = name
    if seat:
        seat.name, change.touched_game = name, True


def names_taken(table: Table, own_role: str = "") -> list[str]:
    """The name of the role that runs the table counts too, or a player could pass for it."""
    leader = table.game.program.book.leading_role
    names = [each.name for each in table.game.state.seats]
    names += [each.name for each in table.record.members]
    return names + ([leader.name] if leader and leader.name != own_role else [])


def seat_named(table: Table, typed: str) -> Seat:
    seats = table.game.state.seats
    return seats[_index_of(typed, [seat.name for seat in seats], "has a seat")]


def member_named(table: Table, typed: str) -> Member:
    members = table.record.members
    return members[_index_of(typed, [member.name for member in members], "is at this table")]


def anyone_named(table: Table, typed: str) -> str:
    """A person, or a seat that has none."""
    names = [each.name for each in table.record.members]
    names += [seat.name for seat in table.game.state.seats if seat.name not in names]
    return names[_index_of(typed, names, "is at this table")]


def _index_of(typed: str, names: list[str], where: str) -> int:
    wanted, folded = typed.casefold(), [name.casefold() for name in names]
    if wanted in folded:
        return folded.index(wanted)
    found = [index for index, name in enumerate(folded) if wanted and name.startswith(wanted)]
    if len(found) == 1:
        return found[0]
    if found or not typed:
        raise Refusal("name", f"Who? {_either(names[i] for i in found or range(len(names)))}")
    raise Refusal("name", f"Nobody called {cited(typed)} {where}. {_either(names)}")


def _either(names: Iterable[str]) -> str:
    return f"Name {series(list(names)[:12], 'or')}."


def _roles_to_try(table: Table, role: str) -> list[str]:
    roles, lists = table.game.program.book.roles, table.game.state.lists
    if role and role not in roles:
        raise Refusal(
            "role", f"There is no role {cited(role)}. {suggest(role, [*roles, SPECTATOR])}"
        )
    # Nobody comes to run the table without asking to.
    playing = [name for name, each in roles.items() if not each.runs_table]
    return (
        [role] if role else sorted(playing, key=lambda name: len(lists[name]) >= roles[name].least)
    )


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


def _watch(change: Change, person: Person) -> None:
    table, record = change.table, change.table.record
    if record.member(person.id):
        return
    if not record.admits_spectators:
        raise Refusal("table", "That table admits no spectators.")
    if _trim_spectators(table, table.limits.spectators - 1) >= table.limits.spectators:
        raise Refusal("table", f"That table has its limit of {table.limits.spectators} spectators.")
    change.announce(f"{_enrol(change, person, '').name} is watching.")


def _trim_spectators(table: Table, most: int) -> int:
    """Forgets those over `most` who are away, earliest first. Returns how many are left."""
    record = table.record
    watching = [each for each in record.members if record.seat_of(each.person) is None]
    away = [m for m in watching if not table.is_here(m.person) and m.person != record.maker]
    forgotten = away[: max(0, len(watching) - most)]
    record.members = [each for each in record.members if each not in forgotten]
    return len(watching) - len(forgotten)
