"""What a command is, what its handler is given, and how the words after it are read."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import lru_cache
from itertools import islice, pairwise
from typing import Final, Literal, get_args

from attrs import frozen

from dirtyaces_tui.engine.moves import command_parser
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.tokens import (
    COLONS,
    COMMAS,
    QUOTED,
    is_quoted,
    items_of,
    quoted,
    split_named,
    tokens_of,
    unquoted,
)
from dirtyaces_tui.english import nearest, series
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.views import CommandHelp, Completes, Reply
from dirtyaces_tui.table.visitor import Standing, Turn, Visitor

TurnHandler = Callable[[Turn, str], Awaitable[Reply | None]]
VisitorHandler = Callable[[Visitor, str], Awaitable[Reply | None]]
# Where a command that changes no table can be used: anywhere, or only at one.
Whereabouts = Literal["", "table"]
Group = Literal["Tables", "Play", "Story", "Notebook", "Rules", "You", "Running the table"]
RUNNING: Final = "Running the table"
GROUPS: tuple[Group, ...] = get_args(Group)


@frozen
class _Described:
    name: str
    arguments: str
    help: str
    group: Group
    completes: Completes
    # Its words keep their paragraphs.
    takes_prose: bool

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".strip()


@frozen
class TurnCommand(_Described):
    """It runs inside the table's lock, and all that it does is stored, or none."""

    needs: Standing
    handler: TurnHandler


@frozen
class VisitorCommand(_Described):
    needs: Whereabouts
    handler: VisitorHandler


COMMANDS: dict[str, TurnCommand | VisitorCommand] = {}
# What people type from the habit of other programs.
ALIASES = {"w": "whisper", "tell": "whisper", "msg": "whisper", "timezone": "zone"}


def turn_command(
    usage: str,
    help: str,
    group: Group,
    needs: Standing = "member",
    completes: Completes = "",
    takes_prose: bool = False,
) -> Callable[[TurnHandler], TurnHandler]:
    name, _, arguments = usage.removeprefix("/").partition(" ")

    def register(handler: TurnHandler) -> TurnHandler:
        COMMANDS[name] = TurnCommand(
            name, arguments, help, group, completes, takes_prose, needs, handler
        )
        return handler

    return register


def command(
    usage: str,
    help: str,
    group: Group,
    needs: Whereabouts = "",
    completes: Completes = "",
    takes_prose: bool = False,
) -> Callable[[VisitorHandler], VisitorHandler]:
    name, _, arguments = usage.removeprefix("/").partition(" ")

    def register(handler: VisitorHandler) -> VisitorHandler:
        COMMANDS[name] = VisitorCommand(
            name, arguments, help, group, completes, takes_prose, needs, handler
        )
        return handler

    return register


def commands_for(visitor: Visitor) -> list[CommandHelp]:
    """The game's commands, and those of ours that are any use to them where they are."""
    if table := visitor.table:
        return _help_for(table.game.program, visitor.person.id in table.stored_keepers)
    return _help_for(None, False)


# Completion asks with every letter.
@lru_cache(maxsize=16)
def _help_for(program: Program | None, is_keeper: bool) -> list[CommandHelp]:
    taken, found = program.commands if program else set(), []
    for form in program.forms.values() if program else ():
        usage = command_parser.usage(form)
        has_text = any(pick.choice.shape == "text" for pick in form.picks)
        found.append(CommandHelp(form.routine.name, usage, form.routine.help, True, "", has_text))
    is_met = {"": True, "table": bool(program), "member": bool(program), "keeper": is_keeper}
    for name, own in COMMANDS.items():
        if is_met[own.needs]:
            prefix = "table " if name in taken else ""
            usage = f"/{prefix}{own.usage[1:]}"
            found.append(
                CommandHelp(prefix + name, usage, own.help, False, own.completes, own.takes_prose)
            )
    return list({each.name: each for each in found}.values())


def unknown_command(visitor: Visitor, name: str) -> Refusal:
    known = [each.name for each in commands_for(visitor)]
    begun = [each for each in known if name and each.startswith(name)]
    match = nearest(name, known) or " or /".join(begun[:3])
    advice = f"Did you mean /{match}?" if match else "/help lists the commands."
    return Refusal("command", f"There is no /{name[:40]}. {advice}")


def misused(name: str) -> Refusal:
    return Refusal("command", f"Write it like {COMMANDS[name].usage}")


def words_of(rest: str) -> list[str]:
    return [unquoted(token.text) for token in tokens_of(rest)]


def split_options(rest: str, keywords: Collection[str] = ()) -> tuple[list[str], dict[str, str]]:
    """Bare words, and those written as `name=value`.

    A value with no quotes runs on over the words after it, unless they are among `keywords`.
    """
    tokens = tokens_of(rest)
    starts = [index for index, token in enumerate(tokens) if split_named(token.text)]
    bare, named = tokens[: starts[0]] if starts else tokens, {}
    for start, end in pairwise([*starts, len(tokens)]):
        name, value = split_named(tokens[start].text) or ("", "")
        after = tokens[start + 1 : end]
        are_known = [word in keywords for token in after for word in items_of(token.text)]
        if is_quoted(value) or all(are_known) or (value.isdigit() and name.lower() != "title"):
            bare += after
        else:
            value += rest[tokens[start].end : after[-1].end]
            if any(are_known):
                raise Refusal("command", f"Put its words in quotes, as in {name}={quoted(value)}")
        named[name] = value
    words = [word for token in bare for word in re.split(f"[{COMMAS}]", token.text)]
    return [unquoted(word) for word in words if word.strip()], named


def first_and_rest(line: str, names: Iterable[str] = ()) -> tuple[str, str]:
    """A name with spaces needs quotes, unless it is one of `names`."""
    wanted = {folded(name): name for name in names}
    longest = max((len(name.split()) for name in wanted), default=0)
    ends = [word.end() for word in islice(re.finditer(r"\S+", line), longest)]
    heads = ((folded(line[:end]).rstrip(":,"), end) for end in ends)
    found = [(wanted[head], end) for head, end in heads if head in wanted]
    # Or someone called "Ann I" would get every whisper to Ann that begins with "I".
    if len(found) > 1:
        ways = series((f'"{name}"' for name, _ in found), "or")
        raise Refusal("name", f"Put the name in quotes, to say which: {ways}")
    if found:
        return found[0][0], line[found[0][1] :].strip()
    tokens = tokens_of(re.sub(rf"^({QUOTED}|\S+)[{COMMAS}](?=\s)", r"\1 ", line))
    if not tokens:
        return "", ""
    first = re.sub(f"[{COLONS}{COMMAS}]$", "", tokens[0].text)
    return unquoted(first).rstrip(COLONS), line[tokens[0].end :].lstrip(COMMAS).lstrip()


def switched(name: str, rest: str, now: bool) -> bool:
    """With no word it is a toggle."""
    word = rest.lower()
    if word not in ("", "on", "off", "yes", "no"):
        raise misused(name)
    return word in ("on", "yes") if word else not now
