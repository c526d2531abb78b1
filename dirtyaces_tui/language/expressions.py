"""Resolves the names in a formula, and finds its type."""

from __future__ import annotations

from dirtyaces_tui.language import syntax, types
from dirtyaces_tui.language.coercion import as_list, coerce, required, shallow
from dirtyaces_tui.language.diagnostics import Mistake, counted, series
from dirtyaces_tui.language.functions import FUNCTIONS, call_built_in
from dirtyaces_tui.language.operators import operate
from dirtyaces_tui.language.rulebook import Node, Routine, Variable
from dirtyaces_tui.language.scope import AlreadyReported, Scope
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import Type, fits, list_of
from dirtyaces_tui.language.unknown_names import unknown_field, unknown_formula, unknown_value


class Formula:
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
                return shallow(operate(self, written, hint))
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

    def for_each(self, items: Node) -> tuple[str, Formula]:
        """The key of `it`, and a checker that knows it."""
        scope = self.scope.inner()
        scope.hides_it = "it" in scope.variables
        return scope.bind("it", items.type.item).key, Formula(scope)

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
        return tuple(
            self.want(argument, parameter.type, f"`{parameter.name}` of `{routine.name}`")
            for argument, parameter in zip(written, wanted, strict=True)
        )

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
        parts = tuple(
            Node("words", types.TEXT, written.place, value=part)
            if isinstance(part, str)
            else self.check(part)
            for part in written.parts
        )
        return Node("text", types.TEXT, written.place, parts)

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
            return call_built_in(self, written)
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
        if name in facts:
            return Node(
                f"{owner.type.kind}_fact", facts[name], place, (required(owner),), str(name)
            )
        if name in fields:
            return Node("field", fields[name].type, place, (owner,), fields[name])
        if name == "name" and owner.type.kind == "seat":
            return Node("seat_name", types.TEXT, place, (owner,))
        raise unknown_field(self.world, owner, name, [*facts, *fields])

    def _has(self, owner: Type, name: str) -> bool:
        return name in self.world.fields_of(owner)

    def _index(self, written: syntax.Index) -> Node:
        owner = required(self.check(written.owner))
        lookup = f"lookup {written.owner.place.text}"
        if not owner.type.is_collection and lookup in self.world.formulas:
            owner = _apply(self.world.formulas[lookup](), (), written.owner.place)
        if owner.type.kind == "map":
            key = self.want(written.key, owner.type.key, f"{owner.place.quoted}")
            return Node("entry", owner.type.item, written.place, (owner, key))
        items = as_list(owner, "`[...]`")
        position = self.want(written.key, types.NUMBER, "A position in a list")
        if position.operation == "constant" and position.value < 1:
            raise Mistake(position.place, "Lists count from 1.", "The first item is `[1]`.")
        return Node("item", items.type.item.or_none, written.place, (items, position))


def read(variable: Variable, place: Place) -> Node:
    return Node("variable", variable.type, place, value=variable.key)


def _apply(routine: Routine, arguments: tuple[Node, ...], place: Place) -> Node:
    return Node("apply", routine.body.type, place, arguments, routine)
