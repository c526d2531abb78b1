"""What a command is, what its handler is given, and how the words after it are read."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import frozen

from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.engine.moves import command_parser
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.tokens import tokens_of, unquoted
from dirtyaces_tui.english import series
from dirtyaces_tui.table.live.table import Change, Table
from dirtyaces_tui.table.store.records import Member, TableRecord
from dirtyaces_tui.table.views import CommandHelp, Reply

if TYPE_CHECKING:
    from dirtyaces_tui.table.visit import Visit

Handler = TypeVar("Handler", bound=Callable[[Any, str], Awaitable[Reply | None]])
RUNNING = "Running the table"
GROUPS = ("Tables", "Play", "Story", "Rules", "You", RUNNING)


@frozen
class Command:
    """`needs` is "" for anywhere, "table" to read one, "member" to change it, or "keeper".

    The last two are handed a Turn, inside the table's lock. The others are handed the Visit.
    """

    name: str
    arguments: str
    help: str
    group: str
    needs: str
    handler: Callable[[Any, str], Awaitable[Reply | None]]

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".strip()


COMMANDS: dict[str, Command] = {}


def command(usage: str, help: str, group: str, needs: str = "") -> Callable[[Handler], Handler]:
    name, _, arguments = usage.removeprefix("/").partition(" ")

    def register(handler: Handler) -> Handler:
        COMMANDS[name] = Command(name, arguments, help, group, needs, handler)
        return handler

    return register


# Completion asks with every letter.
@lru_cache(maxsize=16)
def help_for(program: Program | None, is_keeper: bool) -> list[CommandHelp]:
    """The game's commands, and those of ours that are any use to someone here."""
    taken, found = program.commands if program else set(), []
    for form in program.forms.values() if program else ():
        found.append(
            CommandHelp(form.routine.name, command_parser.usage(form), form.routine.help, True)
        )
    needs = [""] + ["table", "member"] * bool(program) + ["keeper"] * is_keeper
    for name, command in COMMANDS.items():
        if command.needs in needs:
            prefix = "table " if name in taken else ""
            found.append(CommandHelp(prefix + name, f"/{prefix}{command.usage[1:]}", command.help))
    return list({each.name: each for each in found}.values())


@frozen
class Turn:
    """One member's go at changing a table."""

    visit: Visit
    change: Change
    member: Member

    @property
    def table(self) -> Table:
        return self.change.table

    @property
    def record(self) -> TableRecord:
        return self.table.record

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def seat(self) -> Seat | None:
        return self.table.seat_of(self.member.person)


def misused(name: str) -> Refusal:
    return Refusal("command", f"Write it like {COMMANDS[name].usage}")


def words_of(rest: str) -> list[str]:
    return [unquoted(token.text) for token in tokens_of(rest)]


def split_options(rest: str) -> tuple[list[str], dict[str, str]]:
    """Bare words, and those written as `name=value`."""
    pairs = [token.text.partition("=") for token in tokens_of(rest)]
    bare = [word for name, equals, _ in pairs if not equals for word in name.split(",")]
    named = {name: value for name, equals, value in pairs if equals}
    return [unquoted(word) for word in bare if word.strip()], named


def first_and_rest(line: str, names: list[str] | None = None) -> tuple[str, str]:
    """A name with spaces needs quotes, unless it is one of `names`."""
    folded = line.casefold()
    found = [name for name in names or () if folded.startswith(f"{name.casefold()} ")]
    # Or someone called "Ann I" would get every whisper to Ann that begins with "I".
    if len(found) > 1:
        ways = series((f'"{name}"' for name in found), "or")
        raise Refusal("name", f"Put the name in quotes, to say which: {ways}")
    if found:
        return found[0], line.split(" ", found[0].count(" ") + 1)[-1].strip()
    tokens = tokens_of(line.replace(", ", " ", 1) if line.split(" ")[0].endswith(",") else line)
    if not tokens:
        return "", ""
    return unquoted(tokens[0].text).rstrip(":"), line[tokens[0].end :].lstrip(", ")


def switched(name: str, rest: str, now: bool) -> bool:
    """With no word it is a toggle."""
    word = rest.lower()
    if word not in ("", "on", "off", "yes", "no"):
        raise misused(name)
    return word in ("on", "yes") if word else not now
