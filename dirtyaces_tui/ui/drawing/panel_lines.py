"""The lines of a panel: laid out in a box, or run together on one line."""

from __future__ import annotations

from typing import NamedTuple, assert_never

from dirtyaces_tui.engine.public.phrases import Phrase
from dirtyaces_tui.engine.public.views import Slot, Widget
from dirtyaces_tui.ui.drawing.cards import Held, chips, hand
from dirtyaces_tui.ui.rows import (
    Row,
    apart,
    beside,
    centred,
    flowed,
    gap,
    joined,
    phrase,
    say,
    trimmed,
    width_of,
    wrapped,
)

_MOST_PIPS = 15
DOT = say(" · ", "dim")


class Fit(NamedTuple):
    """How a box is drawn. `most` bounds the rows of one widget, where boxes share the screen."""

    is_rich: bool
    most: int = 3
    is_large: bool = False


def meter(widget: Widget, room: int = _MOST_PIPS) -> Row:
    """Pips while they can be counted at a glance, and figures beyond that."""
    full, empty = "■□" if widget.kind == "track" else "●○"
    number, limit, room = widget.number, widget.limit, min(room, _MOST_PIPS)
    if number is None:
        return say("?", "dim")
    if limit is None:
        return say(full * number if 0 < number <= min(room, 6) else f"{full}{number}", "accent")
    if 0 <= number <= limit <= room and limit:
        return say(full * number, "accent") + say(empty * (limit - number), "dim")
    return say(str(number), "accent") + say(f"/{limit}", "dim")


def inline(widget: Widget, is_rich: bool, room: int = _MOST_PIPS) -> Row:
    label = phrase(widget.label, "dim")
    match widget.kind:
        case "divider":
            return ()
        case "pips" | "track":
            return joined([label, meter(widget, room)])
        case "cards":
            return joined([label, *_cards(widget, is_rich)]) if widget.cards or label else ()
        case "slots":
            piles = (joined(_slot(slot, is_rich, brief=True)) for slot in widget.slots)
            return joined([*piles, phrase(widget.label)])
        case "list":
            return joined([label, joined(map(phrase, widget.items), say(", "))])
        case "text":
            return joined([label, phrase(widget.text)])
        case "note":
            return joined([label, phrase(widget.text, "dim")])
        case "alert":
            return joined([label, phrase(widget.text, "alert")])
        case _:
            assert_never(widget.kind)


def boxed(widget: Widget, width: int, fit: Fit) -> list[Row]:
    label, (is_rich, most, is_large) = phrase(widget.label, "dim"), fit
    match widget.kind:
        case "cards" if is_large and 0 < len(widget.cards) * 4 <= width + 1 and not widget.text:
            held = tuple(Held(card.code, marked=card.mark is not None) for card in widget.cards)
            rows = hand(held, width + 1, 4, is_rich)[: 3 + any(card.marked for card in held)]
            return [*([label] if label else []), *map(trimmed, rows)]
        case "slots" if is_large and [len(slot.cards) for slot in widget.slots] == [1] * 4:
            return _large_corners(widget, width, is_rich)
        case "pips" | "track":
            pips = meter(widget, width - min(width_of(label) + 1, width // 2))
            *above, last = wrapped(label, width - width_of(pips) - 1, most)
            return [*above, apart(last, pips, width)] if label else [pips]
        case "cards":
            rows = flowed(filter(None, [label, *_cards(widget, is_rich)]), width)
            # The latest cards of a long pile are the ones to see.
            return rows if len(rows) <= most else [rows[0], *rows[len(rows) - most + 1 :]]
        case "slots" if len(widget.slots) == 4 and all(len(s.cards) < 3 for s in widget.slots):
            return _corners(widget, width, is_rich)
        case "slots":
            piles = [[phrase(slot.key, "dim"), *_slot(slot, is_rich)] for slot in widget.slots]
            rows = [row for pile in piles for row in flowed(filter(None, pile), width)[:most]]
            return [*wrapped(label, width, most), *rows] if label else rows
        case "list" if len(widget.items) <= most:
            items = [wrapped(phrase(item), width - 2, most) for item in widget.items]
            rows = [
                say("  " if y else "· ", "dim") + row
                for item in items
                for y, row in enumerate(item)
            ]
            return [*wrapped(label, width, most), *rows] if label and rows else rows
    row = inline(widget, is_rich)
    return wrapped(row, width, most) if row else []


def _cards(widget: Widget, is_rich: bool) -> list[Row]:
    nothing = [say("–", "dim")] if widget.label else []
    return [*(chips(widget.cards, is_rich) or nothing), *_mark(widget.text)]


def _mark(mark: Phrase | None) -> list[Row]:
    return [phrase(mark, "italic accent")] if mark else []


def _slot(slot: Slot, is_rich: bool, brief: bool = False) -> list[Row]:
    cards = tuple(card._replace(mark=None) for card in slot.cards)
    marks = [slot.mark, *(card.mark for card in slot.cards)]
    said = [row for mark in dict.fromkeys(marks) for row in _mark(mark)]
    drawn = chips(cards, is_rich) or [say("–", "dim")]
    if brief:
        signs = (row if width_of(row) == 1 else say("↓", "accent") for row in said)
        return [joined([joined(drawn), *signs], ())]
    return [*drawn, *said]


def _corners(widget: Widget, width: int, is_rich: bool) -> list[Row]:
    def pair(left: Slot, right: Slot) -> Row:
        for briefly in ((False, False), (False, True), (True, True)):
            one, other = _slot(left, is_rich, briefly[0]), _slot(right, is_rich, briefly[1])
            if width_of(joined([*one, *other])) < width:
                break
        return apart(joined(one), joined(reversed(other)), width)

    slots = widget.slots
    return [pair(*slots[:2]), centred(phrase(widget.label, "bright"), width), pair(*slots[2:])]


def _large_corners(widget: Widget, width: int, is_rich: bool) -> list[Row]:
    size = 4 if is_rich and width < 19 else 5

    def card(slot: Slot) -> list[Row]:
        return hand((Held(slot.cards[0].code),), size + is_rich, 4, is_rich)

    def pair(left: Slot, right: Slot) -> list[Row]:
        marks = [joined(_mark(each.mark or each.cards[0].mark)) for each in (left, right)]
        room = width - 2 * size
        between = [gap(1) + marks[0], (), apart((), marks[1], room - 1)]
        sides = [[trimmed(row) for row in card(each)] for each in (left, right)]
        return beside([(sides[0], size), (between, room), (sides[1], size)], 3)

    slots = widget.slots
    return [*pair(*slots[:2]), centred(phrase(widget.label, "bright"), width), *pair(*slots[2:])]
