"""The faces of a game's own cards, made once from its decks' rows."""

from __future__ import annotations

from typing import Any

from dirtyaces_tui.engine.public.faces import JOKER, Face, Printing
from dirtyaces_tui.engine.public.phrases import Styled, authored
from dirtyaces_tui.english import humanised, titled
from dirtyaces_tui.language.rulebook import CardDesign, Node, Rulebook
from dirtyaces_tui.language.types import column_key


def own_faces(book: Rulebook) -> dict[tuple[str, str], Face]:
    """By deck and kind. They sort after the standard ones, in the order that they were written."""
    designs = (part.design for parts in book.decks.values() for part in parts if part.design)
    faces = {}
    for order, design in enumerate(dict.fromkeys(designs), JOKER.order + 1):
        facts = {column: _value(cell) for column, cell in design.cells.items()}
        facts |= {column_key(column): value for column, value in facts.items()}
        printing = Printing(design.title, _text(design), order)
        faces[design.deck, design.kind] = Face.own(design.deck, design.kind, printing, facts)
    return faces


def _value(cell: Node) -> Any:
    parts = [_value(child) for child in cell.children]
    if cell.operation == "list":
        return parts
    if cell.operation == "minus":
        return -parts[0]
    if cell.operation == "text":
        text = "".join(map(str, parts))
        return Styled.of([authored(text)]) if "!" in text else text
    return cell.value


def _text(design: CardDesign) -> str:
    """Its columns as sentences. Each is named, unless it is the card's only text."""
    texts = [column for column, cell in design.cells.items() if cell.type.kind == "text"]
    sentences = []
    for column, cell in design.cells.items():
        if cell.value is True:
            sentences.append(titled(column))
        elif said := _said(cell):
            sentences.append(said if texts == [column] else f"{titled(column)}: {said}")
    ended = [f"{each}." if each[-1].isalnum() else each for each in sentences[:-1]]
    return " ".join(ended + sentences[-1:])


def _said(cell: Node) -> str:
    """Nothing for `no` and `none`, which a printed card would leave off."""
    if cell.operation == "list":
        return ", ".join(filter(None, map(_said, cell.children)))
    value = _value(cell)
    if value is None or value is False:
        return ""
    if value is True:
        return "yes"
    return humanised(value) if cell.type.kind == "symbol" else " ".join(str(value).split())
