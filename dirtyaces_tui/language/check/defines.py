"""Checks defines and lookups. Each is checked when first used, since that finds its type."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from dirtyaces_tui.english import counted
from dirtyaces_tui.language import limits, types
from dirtyaces_tui.language.check.coercion import coerce, shallow
from dirtyaces_tui.language.check.declarations import claim_name
from dirtyaces_tui.language.check.expressions import ExpressionChecker
from dirtyaces_tui.language.check.functions import FUNCTIONS
from dirtyaces_tui.language.check.lookups import check_lookup, every_key, needs_a_cell
from dirtyaces_tui.language.check.scope import Scope
from dirtyaces_tui.language.check.world import AlreadyReported, World, note_on
from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.lookup_keys import key_kind
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.rulebook import ABSENT, Node, Routine, Variable
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import Type, list_of, unify
from dirtyaces_tui.language.variants import Entry
from dirtyaces_tui.language.vocabulary import plural

Parameters = tuple[tuple[Word, syntax.TypeName], ...]

# Of these, only the first child is sure to be worked out.
_MAY_STOP = {"and", "or", "where", *(name for name, each in FUNCTIONS.items() if each.binds_it)}


class _Circular(Exception):
    """A define was met again before its type was known."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry


class DefineChecker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._routines: dict[Entry, Routine] = {}
        self._broken: set[Entry] = set()
        self._open: list[Entry] = []
        entries = world.outline.entries
        declared = {*world.book.settings, *world.book.kinds["table"].fields}
        for name, entry in entries["lookup"].items():
            world.formulas[f"lookup {name}"] = partial(self._routine, entry)
            if name not in declared:
                world.values[name] = partial(self._read, entry)
            if key_kind(entry) != "word":
                world.values.setdefault(plural(name), partial(self._keys, entry))
        for name, entry in entries["define"].items():
            world.formulas[name] = partial(self._routine, entry)
            if not entry.content.parameters:
                with world.reporting():
                    claim_name(world, entry.name)
                    world.values[name] = partial(self._read, entry)

    def check_all(self) -> None:
        book, entries = self._world.book, self._world.outline.entries
        for kind, found in (("lookup", book.lookups), ("define", book.defines)):
            for name, entry in entries[kind].items():
                with self._world.reporting():
                    found[str(name)] = self._routine(entry)

    def _read(self, entry: Entry, place: Place) -> Node:
        routine = self._routine(entry)
        if routine.lookup and routine.body.operation == "cell":
            raise needs_a_cell(routine.lookup, place)
        return Node("apply", routine.body.type, place, value=routine)

    def _keys(self, entry: Entry, place: Place) -> Node:
        lookup = self._routine(entry).lookup
        assert lookup is not None
        self._world.spend(len(lookup.keys), place)
        return every_key(lookup, place)

    def _routine(self, entry: Entry) -> Routine:
        if entry in self._broken:
            raise AlreadyReported
        if entry in self._routines:
            if self._routines[entry].body is ABSENT:
                raise _Circular(entry)
            return self._routines[entry]
        kind, notes = entry.declaration.kind, tuple(map(note_on, entry.layers()))
        routine = Routine(kind, str(entry.name), f"{kind} {entry.name} {len(notes)}", notes)
        self._routines[entry] = routine
        self._open.append(entry)
        self._world.spend(10, entry.place)
        try:
            if len(self._open) > limits.NESTING:
                message = f"This is the end of a chain of more than {limits.NESTING} formulas."
                raise Mistake(entry.place, message, "Shorten the chain.")
            (self._lookup if kind == "lookup" else self._define)(entry, routine)
        except _Circular:
            del self._routines[entry]
            raise
        except (Mistake, AlreadyReported) as error:
            self._broken.add(entry)
            if isinstance(error, Mistake):
                self._world.report(error)
            raise AlreadyReported from None
        finally:
            self._open.pop()
        return routine

    def _define(self, entry: Entry, routine: Routine) -> None:
        scope = Scope(self._world, routine)
        routine.parameters = bind_parameters(entry.content.parameters, scope)
        check_same_parameters(entry, routine)
        if entry.previous and len(routine.notes) > 1:
            scope.previous = self._routine(entry.previous)
        checker, written = ExpressionChecker(scope), entry.content.value
        try:
            routine.body = checker.check(written)
        except _Circular as circular:
            if circular.entry is not entry:
                raise
            self._recursive(checker, entry, routine)

    def _recursive(self, checker: ExpressionChecker, entry: Entry, routine: Routine) -> None:
        """Tries each type that it might give. If none fits, the likeliest is the one to explain."""
        found = _type_of_ways_out(checker, entry.content.value)
        failures = []
        for guess in _guesses(found, [each.type for each in routine.parameters]):
            try:
                routine.body = self._widened(checker, entry, routine, guess)
                break
            except Mistake as mistake:
                failures.append(mistake)
        else:
            raise failures[0]
        if found == types.NOTHING and (
            routine.body.type == types.NOTHING or _always_calls(routine.body, routine, {})
        ):
            raise Mistake(
                entry.place,
                f"`{entry.name}` is worked out from itself, with no way to stop.",
                "Give it an `if` with an answer that does not use it. "
                "In a `replace`, the old value is `previous`.",
            )

    def _widened(
        self, checker: ExpressionChecker, entry: Entry, routine: Routine, guess: Type
    ) -> Node:
        """Its body, once what it gives fits what its own calls were taken to give."""
        known, purpose = len(self._routines), f"`{entry.name}`"
        while True:
            routine.body = shallow(Node("constant", guess, entry.place))
            body = None
            try:
                body = checker.check(entry.content.value, guess.or_none)
                return coerce(coerce(body, guess.or_none, purpose), guess, purpose)
            except Mistake:
                # Those that were checked meanwhile leaned on a wrong guess.
                while len(self._routines) > known:
                    self._routines.popitem()
                wider = unify(guess, body.type) if body else None
                if wider is None or wider == guess:
                    raise
                guess = wider

    def _lookup(self, entry: Entry, routine: Routine) -> None:
        checker = ExpressionChecker(Scope(self._world, routine))

        def check(cell: syntax.Expression, hint: Type) -> Node:
            try:
                return checker.check(cell, hint)
            except _Circular as circular:
                if circular.entry is not entry:
                    raise
                message = "A lookup cannot be worked out from itself."
                raise Mistake(cell.place, message, "Write the value out.") from None

        check_lookup(entry, routine, check)


def bind_parameters(written: Parameters, scope: Scope) -> tuple[Variable, ...]:
    if len(written) > limits.CHOICES:
        message = f"A formula or a step takes at most {limits.CHOICES} values."
        raise Mistake(written[limits.CHOICES][0].place, message, "Pass a list.")
    for index, (name, _) in enumerate(written):
        if any(name == other for other, _ in written[:index]):
            raise Mistake(name.place, f"`{name}` is named twice.", "Rename one.")
    return tuple(scope.bind(name, scope.world.written_type(type)) for name, type in written)


def check_same_parameters(entry: Entry, routine: Routine) -> None:
    old = entry.previous
    while old and old.extends:
        old = old.previous
    if old and len(old.content.parameters) != len(routine.parameters):
        shape = ", ".join(f"{name}: {type.place.text}" for name, type in old.content.parameters)
        raise Mistake(
            entry.place,
            f"The `{entry.name}` that this changes takes "
            f"{counted(len(old.content.parameters), 'value')}, and so must this.",
            f"Write `{entry.name}{f'({shape})' if shape else ''}`.",
        )


def _type_of_ways_out(checker: ExpressionChecker, written: syntax.Expression) -> Type:
    """Of the answers in which a formula does not use itself."""
    found = types.NOTHING
    for way in _ways(written):
        try:
            found = unify(found, checker.check(way).type) or found
        except _Circular:
            if isinstance(way, syntax.Operation) and way.operator in ("and", "or"):
                found = types.FLAG
    return found


def _guesses(found: Type, parameters: list[Type]) -> list[Type]:
    """`none` and `[]` do not say what they stand in for, so what it is given is tried."""
    if found.innermost.kind not in ("nothing", "none"):
        return [found]
    similar = [each for each in parameters if each.is_collection == found.is_collection]
    likeliest = unify(found, similar[0]) if similar and found != types.NOTHING else None
    items = [each.innermost for each in parameters] + [types.NUMBER, types.TEXT]
    shapes = [*items, *map(list_of, items), *(list_of(list_of(each)) for each in items)]
    others = (unify(found, shape) for shape in shapes)
    return [*dict.fromkeys(each for each in (likeliest, found, *others) if each)]


def _always_calls(node: Node, routine: Routine, seen: dict[Routine, bool]) -> bool:
    if node.operation == "apply":
        if node.value is routine:
            return True
        if node.value not in seen:
            seen[node.value] = False
            seen[node.value] = _always_calls(node.value.body, routine, seen)
        if seen[node.value]:
            return True
    calls = [_always_calls(child, routine, seen) for child in node.children]
    if node.operation == "conditional":
        return calls[0] or all(calls[1:])
    return any(calls[:1] if node.operation in _MAY_STOP else calls)


def _ways(written: syntax.Expression) -> Iterator[syntax.Expression]:
    if isinstance(written, syntax.Operation) and written.operator == "conditional":
        for branch in written.operands[1:]:
            yield from _ways(branch)
    else:
        yield written
