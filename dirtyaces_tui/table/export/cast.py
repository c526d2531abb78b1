"""Who is in the story, and their sheets, from the game's own panels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from dirtyaces_tui.engine.public.faces import FACES
from dirtyaces_tui.engine.public.phrases import BACK, plain
from dirtyaces_tui.engine.public.views import CardView, GameView, PanelView, SeatView, Widget
from dirtyaces_tui.english import titled
from dirtyaces_tui.table.export.blocks import Cast, Fact, Sheet

# The rest tell of the moment of play, which is nothing to someone who reads only the story.
_LASTING = ("text", "list", "pips", "slots")


def cast_of(game: GameView, is_story: bool) -> Cast:
    """A sheet for each seat, and then the game's other sheets."""
    sheets = [_seat_sheet(game, seat, is_story) for seat in game.seats]
    others = (each for each in game.panels if each.position == "sheet" and each.seat is None)
    return Cast(sheets + [sheet for each in others if (sheet := _sheet(each, is_story)).facts])


def _seat_sheet(game: GameView, seat: SeatView, is_story: bool) -> Sheet:
    """Where the rules give no voice, the character's name is on a sheet or among the slots."""
    own = [panel for panel in game.panels if panel.seat == seat.id]
    written = [panel for panel in own if panel.position == "sheet"]
    widgets = [widget for panel in written for widget in panel.widgets]
    if not (is_story and seat.voice):
        laid_out = (widget for each in own if each.position == "table" for widget in each.widgets)
        widgets += [widget for widget in laid_out if widget.kind == "slots"]
    title = seat.voice or next((plain(each.title) for each in written), "") or seat.name
    byline = titled(seat.role) if title == seat.name else f"played by {seat.name}"
    return Sheet(title, byline, _facts(widgets, title, is_story))


def _sheet(panel: PanelView, is_story: bool) -> Sheet:
    title = plain(panel.title) or titled(panel.name)
    return Sheet(title, "", _facts(panel.widgets, title, is_story))


def _facts(widgets: Iterable[Widget], title: str, is_story: bool) -> list[Fact]:
    kept = (each for each in widgets if each.kind in _LASTING or not is_story)
    facts = (Fact(plain(each.label), _said(each)) for each in kept)
    return [
        Fact("" if label == title else label, text)
        for label, text in facts
        if text not in ("", title)
    ]


def _said(widget: Widget) -> str:
    match widget.kind:
        case "cards":
            return f"{_cards(widget.cards)} {plain(widget.text)}".strip()
        case "slots":
            filled = (slot for slot in widget.slots if slot.cards)
            return ", ".join(f"{plain(slot.key)}: {_cards(slot.cards)}" for slot in filled)
        case "pips" | "track":
            number = "?" if widget.number is None else str(widget.number)
            return number if widget.limit is None else f"{number} of {widget.limit}"
        case "dice":
            return ", ".join(map(str, widget.dice))
        case "list":
            return "; ".join(map(plain, widget.items))
        case "text" | "note" | "alert" | "divider":
            return plain(widget.text)
        case _:
            assert_never(widget.kind)


def _cards(cards: tuple[CardView, ...]) -> str:
    between = ", " if any(card.printing for card in cards) else " "
    return between.join(map(_card, cards))


def _card(card: CardView) -> str:
    if card.printing:
        return card.printing.title
    return FACES[card.code].symbol if card.code else BACK.text
