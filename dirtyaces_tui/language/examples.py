"""Checks examples, with each `given` written out in place."""

from __future__ import annotations

from dirtyaces_tui.language import limits, syntax, types
from dirtyaces_tui.language.diagnostics import Mistake, suggest
from dirtyaces_tui.language.forms import check_question
from dirtyaces_tui.language.merge import Entry
from dirtyaces_tui.language.rulebook import Example, Node, Routine
from dirtyaces_tui.language.scope import Scope, World, note_on
from dirtyaces_tui.language.source import Word
from dirtyaces_tui.language.statements import Effects, made

# What `expect refused by` can name, beside a check or a choice.
REFUSALS = ("role", "phase", "question", "finished", "command", "fault")


def check_example(world: World, entry: Entry) -> Example:
    owner = Routine("example", "answer", f"example {entry.name}", (note_on(entry),))
    scope = Scope(world, owner, in_example=True)
    lines: list[Node] = []
    _add_lines(entry, scope, lines, [])
    return Example(entry.content.title, tuple(lines), note_on(entry))


def _add_lines(entry: Entry, scope: Scope, lines: list[Node], fixtures: list[Entry]) -> None:
    fixtures.append(entry)
    for written in entry.content.body:
        if isinstance(written, syntax.Trial) and written.word == "given":
            _add_lines(_fixture(scope.world, written.names[0], fixtures), scope, lines, fixtures)
            continue
        scope.world.spend(5, written.place)
        with scope.world.reporting():
            if isinstance(written, syntax.Trial):
                lines.append(_trial(written, scope, lines))
            else:
                lines.append(Effects(check_question).statement(written, scope))


def _fixture(world: World, name: Word, used: list[Entry]) -> Entry:
    examples = world.outline.entries["example"]
    if name not in examples:
        fix = suggest(name, (other for other in examples if " " not in other))
        raise Mistake(name.place, f"There is no example called `{name}`.", fix)
    if examples[name] in used or len(used) > limits.NESTING:
        message = f"`{name}` is already part of this example."
        raise Mistake(name.place, message, "Each can be given once.")
    return examples[name]


def _trial(written: syntax.Trial, scope: Scope, earlier: list[Node]) -> Node:
    place, word, names = written
    world = scope.world
    if word == "seat":
        name, role = names
        with scope.binding(name):
            if role not in world.book.roles:
                fix = suggest(role, world.book.roles)
                raise Mistake(role.place, f"There is no role called `{role}`.", fix)
        key = scope.bind(name, world.types[role]).key
        return made("seat", place, value=(key, str(name), str(role)))
    if word == "refused":
        if not world.diagnostics and (not earlier or earlier[-1].operation != "command"):
            message = "Only a move can be refused, and the line above is not one."
            raise Mistake(place, message, "Put this right after a line like `ann: play 9c`.")
        reason = names[0] if names else None
        if reason and not (reason in world.check_names or reason in REFUSALS or world.diagnostics):
            fix = suggest(reason, [*sorted(world.check_names), *REFUSALS])
            raise Mistake(reason.place, f"No check or choice is called `{reason}`.", fix)
        return made("refused", place, value=str(reason or ""))
    name, command = names
    seats = [each for each in scope.variables.values() if each and each.type.kind == "seat"]
    seat = scope.variables.get(name)
    if name in scope.variables and seat is None:
        return made("command", place)
    if seat is None or seat not in seats:
        fix = suggest(name, (each.name for each in seats), f"Add `seat {name}: player` above.")
        if holders := [each.name for each in seats if each.type.name == name]:
            fix = f"`{name}` is a role. Use the name of who sits there: `{holders[0]}`."
        elif name in world.book.roles:
            fix = f"`{name}` is a role. Add `seat dee: {name}` above, and write `dee` here."
        scope.variables.setdefault(name, None)
        raise Mistake(name.place, f"Nobody called `{name}` sits at this example.", fix)
    world.spend(len(scope.variables) // 20, place)
    typed = command.split()[0]
    action = typed.removeprefix("/").replace("-", "_")
    groups = (world.outline.entries["action"], world.question_names, ("skip", "start"))
    if not any(action in group for group in (*groups, world.outline.removed["action"])):
        known = [name for group in groups for name in sorted(group)]
        where = place.source.place(command.place.start, command.place.start + len(typed))
        raise Mistake(where, f"There is no action called `{action}`.", suggest(action, known))
    who = Node("variable", types.SEAT, name.place, value=seat.key)
    return made("command", place, who, value=command.strip())
