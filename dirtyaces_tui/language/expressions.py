"""Resolves the names in a formula, and finds its type."""

from __future__ import annotations

from dirtyaces_tui.language import syntax, types
from dirtyaces_tui.language.coercion import as_list, coerce, required, shallow
from dirtyaces_tui.language.diagnostics import Mistake, counted, series, suggest
from dirtyaces_tui.language.functions import FUNCTIONS, call_built_in
from dirtyaces_tui.language.operators import operate
from dirtyaces_tui.language.rulebook import Node, Routine, Variable
from dirtyaces_tui.language.scope import AlreadyReported, Scope
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import Type, fits, list_of
from dirtyaces_tui.language.vocabulary import plural

_CARD_FACTS = {"rank": types.RANK, "suit": types.SUIT.or_none, "value": types.NUMBER}
_HAND_FACTS = {
    "kind": types.POKER_KIND,
    "strength": types.NUMBER,
    "suits": list_of(types.SUIT),
    "cards": types.CARDS,
}
_WORDS_ELSEWHERE = {
    "true": "yes",
    "false": "no",
    **dict.fromkeys(("null", "nil", "nothing"), "none"),
    **dict.fromkeys(("self", "this", "my", "i"), "me"),
    **dict.fromkeys(("len", "length", "size"), "count"),
    "shuffle": "shuffled",
    **dict.fromkeys(("random", "pick"), "first(shuffled(list))"),
    **dict.fromkeys(("rand", "randbetween", "roll"), "first(shuffled(range(1, 6)))"),
}
_OUT_OF_PLACE = {
    "me": "`me` is the seat that acts, so only an action, a question or a panel has it.",
    "it": "`it` stands for each item after `where`, or inside `any`, `all`, `map` and `best`.",
    "previous": "`previous` is what a `replace` replaced, so only a replacement can use it.",
}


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
        raise self._unknown_name(name, wanted)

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

    def _unknown_name(self, name: Word, wanted: Type) -> Exception:
        world, book = self.world, self.world.book
        if name in world.broken_fields:
            return AlreadyReported()
        world.spend(100 + len(self.scope.variables), name.place)
        message = f"I do not know `{name}` here."
        owners = [kind.name for kind in book.kinds.values() if name in kind.fields]
        holders = [
            each.name
            for each in self.scope.variables.values()
            if each and name in world.fields_of(each.type)
        ]
        subject = self.scope.variables.get("it")
        means_owner = name in ("me", "owner") and not holders and not self.scope.owner
        if means_owner and subject and subject.type.kind == "seat":
            fix = "Here the seat that this belongs to is `it`."
        elif name == "it" and "me" in self.scope.variables:
            fix = f"{_OUT_OF_PLACE[name]} The one who acts is `me`."
        elif name in _OUT_OF_PLACE:
            fix = _OUT_OF_PLACE[name]
        elif kinds := [kind for kind, gone in world.outline.removed.items() if name in gone]:
            message = f"A variant removes the {kinds[0]} `{name}`, and this line still needs it."
            fix = "Have the variant `replace` it instead, or remove what uses it too."
        elif name in _CARD_FACTS and subject and subject.type.kind == "card":
            message, fix = f"`{name}` belongs to each card.", f"Write `it.{name}`."
        elif self.scope.used_names[name]:
            message = f"`{name}` is known only inside the block that names it."
            fix = "Name it above that block, as in `let x = if ... then ... else ...`."
        elif name in _WORDS_ELSEWHERE:
            fix = f"Write `{_WORDS_ELSEWHERE[name]}`."
        elif owners or (name in _CARD_FACTS and name not in world.types):
            message = f"`{name}` belongs to each {owners[0] if owners else 'card'}."
            fix = f"Say whose, as in `{holders[0] if holders else 'it'}.{name}`."
        elif name in book.steps or name in book.actions:
            message = f"`{name}` is something that happens, not a value."
            fix = f"Run it with `do {name}`." if name in book.steps else f"Try `can(me, {name})`."
        elif name in world.types:
            message = f"`{name}` is a type, and does not say which one."
            fix = f"Name one first, as in `for {name} in ...` or `choose {name} from ...`."
            if "me" in self.scope.variables and world.types[name].kind == "seat":
                fix = f"The one who acts is `me`, and all of them are `{plural(name)}`."
            elif "it" in self.scope.variables and plural(name) in world.values:
                fix = f"This one is `it`, and all of them are `{plural(name)}`."
        elif name in FUNCTIONS:
            message, fix = f"`{name}` needs something to work on.", f"Write `{FUNCTIONS[name]}`."
        elif wanted.members:
            message, fix = f"`{name}` is not {wanted}.", suggest(name, wanted.members)
        else:
            known = [*self.scope.variables, *world.values, *world.symbols, *world.formulas]
            fix = suggest(name, known, "Declare it under `the table has`, or name it with `let`.")
        return Mistake(name.place, message, fix)

    def _call(self, written: syntax.Call) -> Node:
        name, previous = written.name, self.scope.previous
        if name == "previous" and previous and previous.kind == "define":
            routine = previous
        elif name in self.world.formulas and not self._means_built_in(written):
            routine = self.world.formulas[name]()
        elif name in FUNCTIONS:
            return call_built_in(self, written)
        else:
            fix = suggest(name, [*FUNCTIONS, *self.world.formulas], "Declare it with `define`.")
            if name in _WORDS_ELSEWHERE:
                fix = f"Write `{_WORDS_ELSEWHERE[name]}`."
            elif name in self.world.book.steps:
                fix = f"It is a step: run it on a line of its own, with `do {name}`."
            elif name in self.world.outline.entries["lookup"]:
                fix = f"A lookup takes square brackets: `{name}[...]`."
            raise Mistake(name.place, f"There is no formula called `{name}`.", fix)
        arguments = self.arguments(routine, written.arguments, written.place)
        return _apply(routine, arguments, written.place)

    def _means_built_in(self, call: syntax.Call) -> bool:
        """`define best = ...` leaves `best(cards, score)` its meaning."""
        own = self.world.outline.entries["define"][call.name]
        return call.name in FUNCTIONS and bool(call.arguments) and not own.content.parameters

    def attribute(self, owner: Node, name: Word, place: Place) -> Node:
        if _has_key(owner.type, name) and not self._has(owner.type.innermost, name):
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
        facts = {"card": _CARD_FACTS, "poker_hand": _HAND_FACTS}.get(owner.type.kind, {})
        if name in facts:
            return Node(
                f"{owner.type.kind}_fact", facts[name], place, (required(owner),), str(name)
            )
        if name in fields:
            return Node("field", fields[name].type, place, (owner,), fields[name])
        if name == "name" and owner.type.kind == "seat":
            return Node("seat_name", types.TEXT, place, (owner,))
        if name in self.world.broken_fields:
            raise AlreadyReported
        whose = str(owner.type)[0].upper() + str(owner.type)[1:]
        fix = suggest(name, [*facts, *fields], "" if facts or fields else "It has no fields.")
        if name in self.world.book.kinds["table"].fields and "mean" not in fix:
            fix = f"That is the table's: write `{name}` alone."
        elif way := self._way_to(owner.type, name):
            fix = f"Did you mean `{owner.place.text}{way}`?"
        raise Mistake(name.place, f"{whose} has no `{name}`.", fix)

    def _way_to(self, owner: Type, name: str) -> str:
        """The shortest path to a field or key of that name, through the things it points at."""
        ways, seen = [("", owner)], {owner.present}
        for way, type in ways:
            for each in self.world.fields_of(type).values():
                if each.name == name:
                    return f"{way}.{name}"
                if _has_key(each.type, name):
                    return f"{way}.{each.name}[{name}]"
                if each.type.kind in ("seat", "thing") and each.type.present not in seen:
                    seen.add(each.type.present)
                    ways.append((f"{way}.{each.name}", each.type))
        return ""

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


def _has_key(type: Type, name: str) -> bool:
    return type.kind == "map" and name in type.key.members


def _apply(routine: Routine, arguments: tuple[Node, ...], place: Place) -> Node:
    return Node("apply", routine.body.type, place, arguments, routine)
