"""The table top: a box for each subject if there is room, and a line each if there is not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from dirtyaces_tui.engine.views import PanelView, Widget
from dirtyaces_tui.table.views import TableView
from dirtyaces_tui.ui.drawing.ink import (
    Row,
    apart,
    beside,
    cropped,
    fitted,
    gap,
    joined,
    phrase,
    say,
    styled,
    width_of,
    wrapped,
)
from dirtyaces_tui.ui.drawing.widgets import DOT, Fit, boxed, inline, meter

_NARROWEST = 20
_WIDEST = 40
_DIVIDER = Widget("divider")


class Box(NamedTuple):
    title: Row
    # Such as "you" or "away".
    status: str
    awaited: bool
    is_seat: bool
    widgets: tuple[Widget, ...]


def boxes_of(view: TableView, positions: Sequence[str]) -> tuple[Box, ...]:
    grouped: dict[str, list[PanelView]] = {}
    for position in positions:
        for panel in view.game.panels:
            if panel.position == position:
                grouped.setdefault(panel.subject, []).append(panel)
    boxes = [_box(view, panels) for panels in grouped.values()]
    has_seats = any(box.widgets for box in boxes if box.is_seat)
    kept = (box for box in boxes if box.widgets or (box.is_seat and has_seats))
    return tuple(sorted(kept, key=lambda box: not box.is_seat))


def board(view: TableView, width: int, height: int, is_rich: bool, roomy: bool) -> list[Row]:
    """The fullest layout that fits."""
    plain = boxes_of(view, ["table"])
    if roomy:
        full = boxes_of(view, ["table", "sheet"])
        on_table = {box.title for box in plain}
        fewer = tuple(box for box in full if box.title in on_table or box.is_seat)
        # What is only on a sheet takes no width from what is in play.
        narrowest = max(_NARROWEST, min(_WIDEST, width // max(1, len(fewer))))
        for is_large, boxes in product((True, False), (full, fewer)):
            rows = grid(boxes, width, Fit(is_rich, is_large=is_large), narrowest, most=height)
            if rows is not None:
                return rows
    return _squeezed(plain, width, height, is_rich)


def sheets(view: TableView, width: int, is_rich: bool) -> list[Row]:
    return grid(boxes_of(view, ["table", "sheet"]), width, Fit(is_rich, 1000), _WIDEST - 2) or []


def grid(
    boxes: tuple[Box, ...], width: int, fit: Fit, narrowest: int = _NARROWEST, most: int = 10**6
) -> list[Row] | None:
    """None if it would take more than `most` rows, which is known before any box is drawn."""
    shelves = []
    for shelf in _shelves(boxes, max(1, width // narrowest)):
        seats = shelf[0].is_seat
        each = min(width // len(shelf), _WIDEST if seats or len(shelf) > 1 else 2 * _WIDEST)
        inner = [_contents(box.widgets[_in_border(box) :], each - 2, fit) for box in shelf]
        # A line across with nothing under it is dropped, unless a neighbour has something there.
        tall = max(len(rows) - (rows[-1:] == (None,)) for rows in inner)
        inner = [rows[: tall - (rows[tall - 1 : tall] == (None,))] for rows in inner]
        if (most := most - tall - 2) < 0:
            return None
        shelves.append((shelf, inner, each, tall))
    rows: list[Row] = []
    for shelf, inner, each, tall in shelves:
        margin = gap((width - each * len(shelf)) // 2)
        columns = [_framed(box, own, each, tall) for box, own in zip(shelf, inner, strict=True)]
        rows += [sum(parts, margin) for parts in zip(*columns, strict=True)]
    return rows


def _box(view: TableView, panels: list[PanelView]) -> Box:
    first, game = panels[0], view.game
    widgets = list(first.widgets)
    for before, panel in pairwise(panels):
        widgets += [_DIVIDER] * (panel.position != before.position) + list(panel.widgets)
    title = phrase(first.title, "bold bright")
    if first.seat is None:
        return Box(title, "", False, False, tuple(widgets))
    status = next(each.status for each in view.people if each.seat == first.seat)
    status = "you" if first.seat == game.you else status.replace("here", "")
    return Box(title, status, game.seats[first.seat].awaited, True, tuple(widgets))


def _shelves(boxes: tuple[Box, ...], across: int) -> Iterator[tuple[Box, ...]]:
    """Seats apart from the rest, unless all fit on one; and six as three and three."""
    groups = [tuple(box for box in boxes if box.is_seat is kind) for kind in (True, False)]
    for group in [boxes] if len(boxes) <= across else groups:
        count = -(-len(group) // across)
        each = -(-len(group) // max(1, count))
        yield from (group[start : start + each] for start in range(0, len(group), each or 1))


def _squeezed(boxes: tuple[Box, ...], width: int, height: int, is_rich: bool) -> list[Row]:
    for fit in (Fit(is_rich), Fit(is_rich, 1)):
        if (rows := grid(boxes, width, fit, most=height)) is not None:
            return rows
    seats = tuple(box for box in boxes if box.is_seat)
    others = boxes[len(seats) :]
    if (rows := grid(seats, width, Fit(is_rich, 1), most=height - len(others))) is not None:
        return rows + _lines(others, width, 1, is_rich)
    for most in (2, 1):
        if len(rows := _lines(boxes, width, most, is_rich)) <= height:
            return rows
    rows = _lines(seats[: height - 1], width, 1, is_rich)
    rest, room = boxes[len(rows) :], height - len(rows)
    if len(rest) > 2 * room:
        more = Box(say(f"{len(rest) - 2 * room + 1} more", "accent"), "F2", False, False, ())
        rest = (*rest[: 2 * room - 1], more)
    halves = [(_lines(rest[start::2], width // 2, 1, is_rich), width // 2) for start in (0, 1)]
    return rows + beside(halves, -(-len(rest) // 2))


def _lines(boxes: tuple[Box, ...], width: int, most: int, is_rich: bool) -> list[Row]:
    margin = min(width * 2 // 5, 22, 1 + max((width_of(_heading(b, 99)) for b in boxes), default=0))
    rows = []
    for box in boxes:
        widgets = box.widgets
        parts = [inline(widget, is_rich, 6) for widget in widgets]
        if width_of(joined(parts, DOT)) > (width - margin - 1) * most:
            parts = [inline(each._replace(label=()), is_rich, 0) for each in widgets]
        for y, row in enumerate(wrapped(joined(parts, DOT), width - margin - 1, most)):
            heading = () if y else _heading(box, margin - 1)
            rows.append(gap(1) + fitted(heading, margin) + row)
    return rows


def _heading(box: Box, width: int) -> Row:
    pointer = say("▸" * box.awaited, "alert")
    status = say(
        f" ({box.status})" * bool(box.status),
        "wrong" if box.status in ("away", "vacant") else "dim",
    )
    return pointer + cropped(box.title, width - width_of(pointer + status)) + status


def _in_border(box: Box) -> bool:
    return bool(box.widgets) and box.widgets[0].kind == "pips" and not box.widgets[0].label


@lru_cache(maxsize=1024)
def _contents(widgets: tuple[Widget, ...], width: int, fit: Fit) -> tuple[Row | None, ...]:
    """None is a line across."""
    margin = 1 if width > _NARROWEST else 0
    rows: list[Row | None] = []
    for widget in widgets:
        if widget.kind != "divider":
            rows += [gap(margin) + row for row in boxed(widget, width - 2 * margin, fit)]
        elif rows and rows[-1] is not None:
            rows.append(None)
    return tuple(rows)


@lru_cache(maxsize=1024)
def _framed(box: Box, rows: tuple[Row | None, ...], width: int, height: int) -> list[Row]:
    edge, inner = "accent" if box.awaited else "edge", width - 2
    pips = meter(box.widgets[0], 9) if _in_border(box) else ()
    # The pips give way to the name, by moving to the lower edge.
    is_crowded = width_of(_heading(box, 99) + pips) + 2 > inner
    heading = _heading(box, inner - 1) + gap(1)
    top = apart(heading, () if is_crowded else pips, inner, "─", edge)
    bottom = apart((), pips if is_crowded else (), inner, "─", edge)
    side = say("│", edge)
    middle = [
        say(f"├{'─' * inner}┤", edge) if row is None else side + fitted(row, inner) + side
        for row in (*rows, *[()] * (height - len(rows)))
    ]
    framed = [
        say("╭", edge) + top + say("╮", edge),
        *middle,
        say("╰", edge) + bottom + say("╯", edge),
    ]
    return [styled(row, "felt", target=("key", "f2")) for row in framed]
