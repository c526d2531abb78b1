"""One connection's stay. It is all that a screen holds: a way to send lines, and views to draw."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from dirtyaces_tui.crashes import log_crash
from dirtyaces_tui.engine.public.errors import Fault, Refusal
from dirtyaces_tui.engine.public.phrases import words
from dirtyaces_tui.engine.public.tokens import SKIP, split_command
from dirtyaces_tui.engine.public.views import FormView
from dirtyaces_tui.english import humanised, nearest
from dirtyaces_tui.language.diagnostics import Diagnostic, RulesError
from dirtyaces_tui.language.library import NotFound
from dirtyaces_tui.table import codes, view_builder
from dirtyaces_tui.table.commands import COMMANDS, command_forms, rules
from dirtyaces_tui.table.commands.registry import Turn, help_for
from dirtyaces_tui.table.live import history, house_rules, moves, seating
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.log import Entry, Line, Reader
from dirtyaces_tui.table.sanitize import UNNAMED, checked_name, clean, offered_name
from dirtyaces_tui.table.store.records import Person, StoreError
from dirtyaces_tui.table.views import CommandHelp, Glance, LobbyView, Reply, TableView

logger = logging.getLogger(__name__)
Seen = TypeVar("Seen")
NOT_AT_A_TABLE = "You are not at a table. Try /new, /join, /practice or /help"
_NEWS_AT_ONCE = 500


class Visit:
    def __init__(self, lobby: Lobby, person: Person, address: str = "") -> None:
        self.lobby, self.person, self.address = lobby, person, address
        self.table: Table | None = None
        # Only a guest has one.
        self.rejoin_token = ""
        # The table that an invitation leads to, while its newcomer is asked their name.
        self.invited_to: Table | None = None
        self.invitation = ""
        # Why they are back in the lobby, if it was not their doing.
        self.parting = ""
        # Lines after this one, and up to where the news begins, were missed.
        self.missed_after = 0
        # Bots wait for someone who is in the middle of a sentence.
        self.is_typing = False
        # Set whenever there may be something new to show.
        self.changed = asyncio.Event()
        self._told_up_to = 0
        self._is_closed = False

    # Coming and going

    def wake(self) -> None:
        table = self.table
        if table and (table.deleted or not table.record.member(self.person.id)):
            title = table.record.title
            ending = (
                f"{title} has been deleted." if table.deleted else f"You are no longer at {title}."
            )
            self.leave()
            self.parting = self.parting or ending
        self.changed.set()

    def enter(self, table: Table) -> None:
        if table is self.table or self._is_closed:
            return
        self.leave()
        member = table.record.member(self.person.id)
        self.table, self.parting, self.invited_to = table, "", None
        self._told_up_to = history.last_number(table)
        self.missed_after = member.read if member else self._told_up_to
        table.guests.append(self)
        self.lobby.note_idle(table)
        table.wake_all(is_presence=True)

    def leave(self) -> None:
        if table := self.table:
            self.table = None
            table.guests.remove(self)
            self.lobby.note_idle(table)
            table.wake_all(is_presence=True)

    def close(self) -> None:
        """A command that is still being seen through must not bring them back to a table."""
        self._is_closed = True
        self.leave()

    async def join(self, table: Table, role: str, *, or_watch: bool = False) -> None:
        async with table.changing(self) as change:
            is_new = table.record.member(self.person.id) is None
            await seating.admit(change, self.person, role, or_watch=or_watch)
            if is_new and (member := table.record.member(self.person.id)):
                member.read = table.record.lines
        self.enter(table)

    async def come_to(self, table: Table) -> None:
        """By invitation, or from the list of one's own: a spectator stays one."""
        if table.record.member(self.person.id):
            self.enter(table)
        else:
            await self.join(table, "", or_watch=True)

    async def answer_invitation(self, name: str) -> Reply:
        """With no name they are seated as a guest."""

        async def work() -> None:
            person = self.person
            if not self.invited_to:
                return
            chosen = checked_name(name, self.lobby.limits.name_length) if name else UNNAMED
            if name and self.rejoin_token:
                seating.check_not_returning(self.invited_to, chosen)
            person.name, person.chose_name = chosen, bool(name)
            try:
                # By its code again, which may have been changed to keep them out.
                await self.come_to(await self.lobby.find(self.invitation, person, self.address))
            finally:
                self.invited_to = None
                self.changed.set()

        return await self._answering(work)

    async def step_out(self) -> None:
        await self.note_all_read()
        self.leave()

    async def note_all_read(self) -> None:
        with suppress(Refusal, StoreError):
            async with self.turn() as turn:
                turn.member.read = max(turn.member.read, self._told_up_to)

    def rejoin_advice(self) -> str:
        line = self.lobby.ssh_line(self.rejoin_token)
        return f"You have no ssh key, so keep this private line to come back: {line}"

    # Sending

    async def send(self, line: str) -> Reply:
        """Never raises. Once begun it is seen through, even if the connection drops."""
        return await self._answering(lambda: self._obey(line))

    async def upload(self, data: bytes) -> Reply:
        async def work() -> Reply:
            async with self.turn(needs="keeper") as turn:
                return await rules.upload(turn, data)

        return await self._answering(work)

    @asynccontextmanager
    async def turn(self, needs: str = "member") -> AsyncIterator[Turn]:
        table = self.own_table()
        async with table.changing(self) as change:
            member = table.record.member(self.person.id)
            if member is None:
                raise Refusal("table", NOT_AT_A_TABLE)
            if needs == "keeper" and member.person not in table.keepers():
                leader = table.game.program.book.leading_role
                who = f"the {humanised(leader.name)}" if leader else "whoever made the table"
                raise Refusal("role", f"Only {who} can do that.")
            yield Turn(self, change, member)
            if change.entries and not change.is_anonymous:
                member.read = table.record.lines

    def pay_for(self, entries: list[Entry]) -> None:
        self.lobby.story_quota.charge(self.address, entries)

    def unknown_command(self, name: str) -> Refusal:
        known = [each.name for each in self.commands()]
        begun = [each for each in known if name and each.startswith(name)]
        match = nearest(name, known) or " or /".join(begun[:3])
        advice = f"Did you mean /{match}?" if match else "/help lists the commands."
        return Refusal("command", f"There is no /{name[:40]}. {advice}")

    async def _answering(self, work: Callable[[], Awaitable[Reply | None]]) -> Reply:
        return await asyncio.shield(self.lobby.start(self._explaining_failure(work)))

    async def _explaining_failure(self, work: Callable[[], Awaitable[Reply | None]]) -> Reply:
        table = self.table
        rules_before = table and (table.rules, dict(table.own_rules))
        try:
            reply = await work() or Reply()
            if table and rules_before != (table.rules, table.own_rules):
                await house_rules.review(table)
        except Refusal as refusal:
            return Reply(False, refusal.why, confirmable=refusal.confirmable)
        except (NotFound, StoreError) as error:
            return Reply(False, words(str(error)))
        except RulesError as error:
            live = f"Nothing changed: version {table.rules.version} is live." if table else ""
            return Reply.with_mistakes(error, live)
        except Fault as fault:
            why = f"The rules have a fault at {fault.place}, so nothing changed. {fault.message}"
            return Reply(False, words(why))
        except Exception as error:
            log_crash(logger, "A command", error)
            return Reply(False, words("That hit a fault in this program, so nothing changed."))
        return reply

    async def _obey(self, typed: str) -> Reply | None:
        longest = self.lobby.limits.message_length
        if len(typed) > longest:
            raise Refusal("limit", f"That is longer than the limit of {longest:,} characters.")
        line = clean(typed)
        if not line:
            raise Refusal("command", "That line is empty.")
        name, rest = split_command(line if line.startswith("/") else f"/table say {line}")
        if name == "table" and rest:
            name, rest = split_command(rest)
        elif self.table and (name in self.table.game.program.commands or name == SKIP):
            return await self._play(line)
        command = COMMANDS.get(name)
        if command is None:
            raise self.unknown_command(name)
        if command.needs in ("member", "keeper"):
            async with self.turn(command.needs) as turn:
                return await command.handler(turn, rest)
        if command.needs:
            self.own_table()
        return await command.handler(self, rest)

    async def _play(self, line: str) -> Reply:
        async with self.turn() as turn:
            if turn.seat is None:
                raise Refusal("role", "You are watching. To take a free seat: /table sit")
            try:
                await moves.play(turn.change, turn.seat, line, self.person.id)
            except Refusal as refusal:
                name = split_command(line)[0]
                if name not in COMMANDS or refusal.reason not in ("role", "phase", "question"):
                    raise
                advice = words(f" For the table's own command: /table {name}")
                raise Refusal(refusal.reason, refusal.why + advice) from None
        return Reply()

    # Looking

    def own_table(self) -> Table:
        if self.table is None:
            raise Refusal("table", NOT_AT_A_TABLE)
        return self.table

    def reader(self) -> Reader:
        """As stored: a change still being made must not show anyone another seat's lines."""
        return self.own_table().reader(self.person.id)

    def commands(self) -> list[CommandHelp]:
        if table := self.table:
            return help_for(table.game.program, self.person.id in table.stored_keepers)
        return help_for(None, False)

    async def view(self) -> TableView | None:
        """None in the lobby."""
        return await self._looking(partial(view_builder.table_view, self.lobby))

    async def glance(self) -> Glance | None:
        return await self._looking(view_builder.glance)

    async def _looking(self, look: Callable[[Table, Person], Awaitable[Seen]]) -> Seen | None:
        while table := self.table:
            async with table.lock:
                if table is self.table:
                    return await look(table, self.person)
        return None

    async def lobby_view(self) -> LobbyView:
        return await view_builder.lobby_view(self.lobby, self.person, self.parting)

    async def news(self) -> list[Line]:
        """The lines since it was last asked. A reader far behind gets them a part at a time."""
        table, first = self.table, self._told_up_to + 1
        if table is None or first > history.last_number(table):
            return []
        reader, last = self.reader(), min(history.last_number(table), first + _NEWS_AT_ONCE)
        self._told_up_to = last
        if last < history.last_number(table):
            self.changed.set()
        entries = await history.entries_within(table, range(first, last + 1))
        return [line for entry in entries if (line := entry.line_for(reader))]

    async def lines_before(self, number: int | None, count: int) -> list[Line]:
        """With no number, those that lead up to the news."""
        if self.table is None:
            return []
        before = self._told_up_to + 1 if number is None else number
        return await history.lines_before(self.table, self.reader(), before, count)

    async def form(
        self, command: str, given: Mapping[str, str], focus: str = ""
    ) -> FormView | None:
        """For an action or one of ours, as far as it is filled in. None if it is not open."""
        return await command_forms.form_for(self, command, given, focus)

    async def mistakes_in(self, text: str) -> list[Diagnostic]:
        table = self.own_table()
        return await self.lobby.shelf.off_loop(lambda: house_rules.mistakes_in(table, text))

    def export(self) -> AsyncIterator[str]:
        return history.markdown(self.own_table(), self.reader())


async def identify(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a token that is not known."""
    login, token = clean(login), ""
    if codes.purpose_of(login) == codes.REJOIN:
        token = codes.normalised(login)
        person = await lobby.returning_guest(token, address)
    elif codes.purpose_of(login) == codes.LINK:
        person = await lobby.link(login, fingerprint, address)
    else:
        token = "" if fingerprint else codes.new_token(codes.REJOIN)
        person = await lobby.person(fingerprint or codes.credential_of(token))
    visit = Visit(lobby, person, address)
    visit.rejoin_token = token
    return visit


async def arrive(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a wrong code. A newcomer with no name is left `invited_to` the table."""
    visit, login = await identify(lobby, login, fingerprint, address), clean(login)
    person = visit.person
    if not codes.is_code_shaped(login):
        if not person.chose_name:
            person.name = offered_name(login, lobby.limits.name_length)
    elif codes.purpose_of(login):
        own = [each for each in await lobby.store.summaries(person.id) if not each.archived]
        if own:
            # A damaged table must not keep them from their others.
            with suppress(Refusal):
                await visit.come_to(await lobby.table(own[0].id))
    else:
        table = await lobby.find(login, person, address)
        if person.name:
            await visit.come_to(table)
        else:
            visit.invited_to, visit.invitation = table, login
    return visit
