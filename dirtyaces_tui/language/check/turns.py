"""`action play by turn`: a field of the table, in place of a role, says who may act."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dirtyaces_tui.language.check.world import World
from dirtyaces_tui.language.reach import is_secret_field
from dirtyaces_tui.language.rulebook import Field, Node, Variable
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import FLAG, NOTHING, TABLE, TEXT


def turn_field(world: World, name: str) -> Field | None:
    """A role of that name wins."""
    field = world.book.kinds["table"].fields.get(name)
    is_role = name in world.book.roles or name in world.outline.removed["role"]
    return field if field and field.type.kind == "seat" and not is_role else None


def turn_check(world: World, turns: Sequence[Word], roles: Sequence[str], me: Variable) -> Node:
    """The `require` that opens its form. `roles` may act whoever's turn it is."""
    place, fields = turns[0].place, world.book.kinds["table"].fields
    actor, table = Node("variable", me.type, place, value=me.key), Node("table", TABLE, place)
    seats = [Node("field", fields[each].type, place, (table,), fields[each]) for each in turns]
    tests = [Node("same", FLAG, place, (actor, seat)) for seat in seats]
    tests += [Node("has_role", FLAG, place, (actor,), role) for role in roles]
    test = reduce(lambda one, other: Node("or", FLAG, place, (one, other)), tests)
    why = _text(place, "It is not your turn.")
    if any(map(is_secret_field, seats)):
        test = Node("peek", FLAG, place, (test,))
    else:
        is_held = Node("exists", FLAG, place, (seats[0],))
        whose = _text(place, "It is ", seats[0], "'s turn.")
        why = _text(place, Node("conditional", TEXT, place, (is_held, whose, why)))
    world.check_names.add(turns[0])
    return Node("require", NOTHING, place, (test, why), str(turns[0]))


def _text(place: Place, *parts: str | Node) -> Node:
    nodes = (
        Node("words", TEXT, place, value=part) if isinstance(part, str) else part for part in parts
    )
    return Node("text", TEXT, place, tuple(nodes))
