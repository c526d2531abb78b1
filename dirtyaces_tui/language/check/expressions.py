"""Checks a formula: resolves its names, and finds the type of each value."""

from __future__ import annotations

from dirtyaces_tui.english import counted, series
from dirtyaces_tui.language import types
from dirtyaces_tui.language.check.card_kinds import printed_on_kind
from dirtyaces_tui.language.check.coercion import as_list, coerce, required, shallow
from dirtyaces_tui.language.check.functions import FUNCTIONS, check_call
from dirtyaces_tui.language.check.lookups import needs_a_column, read_cell
from dirtyaces_tui.language.check.operators import check_operation
from dirtyaces_tui.language.check.scope import Scope
from dirtyaces_tui.language.check.unknown_names import unknown_field, unknown_formula, unknown_value
from dirtyaces_tui.language.check.world import AlreadyReported
from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.rulebook import Node, Routine, Variable
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import Type, comparable, fits, list_of, unify


class ExpressionChecker:
    """Checks expressions in one scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.world = scope.world

    def check(self, written: syntax.Expression, hint: Type | None = None) -> Node:
        """`hint` is the type that would fit, which settles a name with two meanings."""
        place = written.place
        self.world.spend(1 + (len(hint.innermost.members) // 50 if hint else 0), place)
        match written:
            case syntax.Variable():
                return self._name(written.name, hint)
            case syntax.Operation():
                return shallow(check_operation(self, written, hint))
            case syntax.Attribute():
                return self.attribute(self.check(written.owner), written.name, place)
            case syntax.Text():
                return self._text(written)
            case syntax.Number():
                return Node("constant", types.NUMBER, place, value=written.value)
            case syntax.Call():
                return shallow(self._call(written))
            case syntax.CardLiteral():
                return Node("face", types.CARD, place, value=written.code)
            case syntax.Index():
                return self._index(written)

    def want(self, written: syntax.Expression, expected: Type, purpose: str) -> Node:
        return coerce(self.check(written, expected), expected, purpose)

    def items(self, written: syntax.Expression, purpose: str, hint: Type | None = None) -> Node:
        return as_list(self.check(written, hint), purpose)

    def for_each(self, items: Node) -> tuple[str, ExpressionChecker]:
        """The key of `it`, and a checker that knows it."""
        scope = self.scope.inner()
        scope.hides_it = "it" in scope.variables
        return scope.bind("it", items.type.item).key, ExpressionChecker(scope)

    def arguments(
        self, routine: Routine, written: tuple[syntax.Expression, ...], place: Place
    ) -> tuple[Node, ...]:
        wanted = routine.parameters
        if len(written) != len(wanted):
            shape = f"({', '.join(each.name for each in wanted)})" if wanted else ""
            kinds = series(f"`{each.name}` is {each.type}" for each in wanted)
            raise Mistake(
                place,
                f"`{routine.name}` takes {counted(len(wanted), 'value')}, "
                f"and is given {len(written) or 'none'}.",
                f"Write `{routine.name}{shape}`" + (f", where {kinds}." if wanted else "."),
            )
        given = [
            self.want(argument, parameter.type, f"`{parameter.name}` of `{routine.name}`")
            for argument, parameter in zip(written, wanted, strict=True)
        ]
        return tuple(given)

    def own_arguments(self, place: Place) -> tuple[Node, ...]:
        """A bare `previous` is given what its replacement was given."""
        assert self.scope.owner and self.scope.previous
        return tuple(
            coerce(read(own, place), theirs.type, "`previous`")
            for own, theirs in zip(
                self.scope.owner.parameters, self.scope.previous.parameters, strict=True
            )
        )

    def _text(self, written: syntax.Text) -> Node:
        place = written.place
        parts = [
            Node("words", types.TEXT, place, (), part)
            if isinstance(part, str)
            else self.check(part)
            for part in written.parts
        ]
        return Node("text", types.TEXT, place, tuple(parts))

    def _name(self, name: Word, hint: Type | None) -> Node:
        place = name.place
        wanted = hint.innermost if hint else types.NOTHING
        found = self._value(name, hint)
        if name in wanted.members and not (found and fits(found.type.innermost, wanted)):
            found = None
        if found:
            return found
        if name in self.world.symbols:
            return Node("constant", types.only(str(name)), place, value=str(name))
        if name in self.world.formulas:
            return self._call(syntax.Call(place, name, ()))
        if name == "winners" and self.world.are_winners_known:
            return _winners(self.world.winner_types, wanted, place)
        raise unknown_value(self.scope, name, wanted)

    def _value(self, name: Word, hint: Type | None) -> Node | None:
        if name in self.scope.variables:
            variable = self.scope.variables[name]
            if variable is None:
                raise AlreadyReported
            if variable.pile_key and hint and hint.kind == "pile":
                return Node("variable", types.PILE, name.place, value=variable.pile_key)
            return read(variable, name.place)
        previous = self.scope.previous
        if name == "previous" and previous and previous.kind == "define":
            return _apply(previous, self.own_arguments(name.place), name.place)
        if name == "empty" and hint and hint.kind == "text":
            return Node("constant", types.TEXT, name.place, value="")
        if name in self.world.values:
            return self.world.values[name](name.place)
        return None

    def _call(self, written: syntax.Call) -> Node:
        name, previous = written.name, self.scope.previous
        if name == "previous" and previous and previous.kind == "define":
            routine = previous
        elif name in self.world.formulas and not self._means_built_in(written):
            routine = self.world.formulas[name]()
        elif name in FUNCTIONS:
            return check_call(self, written)
        else:
            raise unknown_formula(self.world, name)
        arguments = self.arguments(routine, written.arguments, written.place)
        return _apply(routine, arguments, written.place)

    def _means_built_in(self, call: syntax.Call) -> bool:
        """`define best = ...` leaves `best(cards, score)` its meaning."""
        own = self.world.outline.entries["define"][call.name]
        return call.name in FUNCTIONS and bool(call.arguments) and not own.content.parameters

    def attribute(self, owner: Node, name: Word, place: Place) -> Node:
        if owner.type.is_keyed_by(name) and not self._has(owner.type.innermost, name):
            message = f"`{name}` is a key of {owner.place.quoted}, and not a field."
            raise Mistake(name.place, message, f"Write `{owner.place.text}[{name}]`.")
        if owner.type.is_collection:
            if name in ("count", "size", "length") and not self._has(owner.type.innermost, name):
                fix = f"Write `count({owner.place.text})`."
                raise Mistake(name.place, f"A list has no `{name}`.", fix)
            items = as_list(owner, f"`.{name}`")
            key = self.scope.new_key("it")
            each = self.attribute(
                Node("variable", items.type.item, owner.place, (), key), name, place
            )
            return shallow(Node("map", list_of(each.type), place, (items, each), key))
        fields = self.world.fields_of(owner.type)
        facts = types.FACTS.get(owner.type.kind, {})
        printed = self.world.card_facts if owner.type.kind == "card" else {}
        if name in printed:
            key, type = printed[name]
            return Node("card_fact", type, place, (owner,), key)
        if name in facts:
            return Node("poker_hand_fact", facts[name], place, (required(owner),), str(name))
        if name in fields:
            return Node("field", fields[name].type, place, (owner,), fields[name])
        if name == "name" and owner.type.kind == "seat":
            return Node("seat_name", types.TEXT, place, (owner,))
        if on_kind := printed_on_kind(self.world, owner, name, place):
            return on_kind
        raise unknown_field(self.world, owner, name, [*(printed or facts), *fields])

    def _has(self, owner: Type, name: str) -> bool:
        is_printed = owner.kind == "card" and name in self.world.card_facts
        return is_printed or name in self.world.fields_of(owner)

    def _index(self, written: syntax.Index) -> Node:
        if cell := self._cell(written):
            return cell
        if whole := self._lookup_named(written.owner):
            owner = _apply(whole, (), written.owner.place)
        else:
            owner = required(self.check(written.owner))
        if owner.type.kind == "map":
            key = self.want(written.key, owner.type.key, f"{owner.place.quoted}")
            return Node("entry", owner.type.item, written.place, (owner, key))
        items = as_list(owner, "`[...]`")
        position = self.want(written.key, types.NUMBER, "A position in a list")
        if position.operation == "constant" and position.value < 1:
            raise Mistake(position.place, "Lists count from 1.", "The first item is `[1]`.")
        return Node("item", items.type.item.or_none, written.place, (items, position))

    def _cell(self, written: syntax.Index) -> Node | None:
        """`NAME[ROW]` or `NAME[ROW, COLUMN]`, if that comes to one value of a lookup."""
        row = written.owner if isinstance(written.owner, syntax.Index) else written
        routine = self._lookup_named(row.owner)
        lookup = routine.lookup if routine else None
        if routine is None or lookup is None:
            return None
        is_only_cells = routine.body.operation == "cell"
        if lookup.columns and row is written and is_only_cells:
            raise needs_a_column(lookup, written.key.place, written.place)
        if bool(lookup.columns) == (row is written):
            return None
        key = self.want(row.key, lookup.key_type, row.owner.place.quoted)
        column, name = None, written.key.place.text
        if is_only_cells and name in lookup.columns:
            column = Node("constant", types.only(name), written.key.place, value=name)
        elif lookup.columns:
            columns = Type("symbol", members=lookup.columns)
            column = self.want(written.key, columns, f"A column of `{lookup.name}`")
        return read_cell(lookup, key, column, written.place)

    def _lookup_named(self, written: syntax.Expression) -> Routine | None:
        """Another value of its name hides a lookup only if it can take `[...]` too."""
        world, name = self.world, written.place.text
        if f"lookup {name}" not in world.formulas:
            return None
        define = world.outline.entries["define"].get(name)
        others = (self.scope.variables, world.book.settings, world.book.kinds["table"].fields)
        is_shared = any(name in each for each in others) or (
            define is not None and not define.content.parameters
        )
        if is_shared and self.check(written).type.is_collection:
            return None
        return world.formulas[f"lookup {name}"]()


def read(variable: Variable, place: Place) -> Node:
    return Node("variable", variable.type, place, (), variable.key)


def _winners(possible: list[Type], wanted: Type, place: Place) -> Node:
    """Where one `finish` names seats and another words, what it is compared with says which."""
    fitting = [each for each in possible if comparable(each, wanted)] or possible or [types.SEAT]
    type = fitting[0]
    for other in fitting:
        type = unify(type, other) or type
    return Node("winners", list_of(type), place)


def _apply(routine: Routine, arguments: tuple[Node, ...], place: Place) -> Node:
    return Node("apply", routine.body.type, place, arguments, routine)
