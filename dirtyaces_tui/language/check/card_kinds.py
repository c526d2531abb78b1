"""Reads what is printed on a kind of card, which is a word and not a card."""

from __future__ import annotations

from dirtyaces_tui.english import suggest
from dirtyaces_tui.language import types
from dirtyaces_tui.language.check.coercion import required
from dirtyaces_tui.language.check.world import AlreadyReported, World
from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.rulebook import CardDesign, Node
from dirtyaces_tui.language.source import Place, Word
from dirtyaces_tui.language.types import Type, map_of, unify


def printed_on_kind(world: World, owner: Node, name: Word, place: Place) -> Node | None:
    """`claim.title`, or None if `owner` is not a kind of card.

    It reads the deck's rows as a lookup, and so gives away no card.
    """
    designs = _designs_of(world, owner.type)
    if not designs:
        return None
    world.spend(len(world.designs), place)
    columns = dict.fromkeys(column for design in designs for column in design.cells)
    if name in world.broken_fields:
        raise AlreadyReported
    if name != "title" and name not in columns:
        message = f"This kind of card has no `{name}`."
        raise Mistake(name.place, message, suggest(name, ["title", *columns]))
    cells: dict[str, Node] = {}
    for design in designs:
        if design.kind in cells:
            message = f"Two decks have a `{design.kind}`, so its `{name}` depends on the card."
            raise Mistake(place, message, "Read it from a card, or give one kind another name.")
        cells[design.kind] = _printed(design, name, place)
    type = types.NOTHING
    for cell in cells.values():
        type = unify(type, cell.type) or type
    kinds = owner.type.present
    table = Node("lookup", map_of(kinds, type), place, tuple(cells.values()), tuple(cells))
    return Node("entry", type, place, (table, required(owner)))


def _designs_of(world: World, type: Type) -> list[CardDesign]:
    """The rows for a type's words, if each is a kind. A deck's type takes that deck's rows."""
    if type.kind != "symbol":
        return []
    members = set(type.members)
    designs = [each for each in world.designs.values() if each.kind in members]
    designs = [each for each in designs if each.deck == type.name] or designs
    return designs if members == {each.kind for each in designs} else []


def _printed(design: CardDesign, name: str, place: Place) -> Node:
    if name == "title":
        return Node("constant", types.TEXT, place, value=design.title)
    return design.cells.get(name) or Node("constant", types.NONE, place, value=None)
