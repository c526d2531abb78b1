"""The table top: a box for each subject if there is room, and a line each if there is not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from attrs import define

from dirtyaces_tui.engine.public.views import PanelView, Widget
from dirtyaces_tui.table.views import TableView
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.drawing.panel_lines import DOT, Fit, boxed, inline, meter
from dirtyaces_tui.ui.rows import (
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

_NARROWEST = 20
_WIDEST = 40
# The most rows that a shelf leaves empty, rather than shrink and move all that is below it.
_SLACK = 3
_DIVIDER = Widget("divider")


@define(eq=False)
class Box:
    """It is known by its identity, which is far quicker to look up than all that is in it."""

    subject: str
    title: Row
    # Such as "you" or "away".
    status: str
    awaited: bool
    is_seat: bool
    widgets: tuple[Widget, ...]


class Board(NamedTuple):
    rows: list[Row]
    # The height inside its first shelf, which the next frame's board tries to keep.
    shelf: int = 0


def boxes_of(view: TableView, positions: Sequence[str]) -> tuple[Box, ...]:
    game = view.game
    grouped: dict[str, list[PanelView]] = {}
    for position in positions:
        for panel in game.panels:
            if panel.position == position:
                grouped.setdefault(panel.subject, []).append(panel)
    statuses: dict[int | None, str] = {
        each.seat: "" if each.status == "here" else each.status for each in view.people
    }
    statuses[game.you] = "you"
    seats, others = [], []
    for panels in grouped.values():
        if (seat := panels[0].seat) is not None:
            seats.append(_box(statuses[seat], game.seats[seat].awaited, *panels))
        elif (box := _box("", False, *panels)).widgets:
            others.append(box)
    return (*seats, *others) if any(box.widgets for box in seats) else tuple(others)


def board(
    view: TableView, width: int, height: int, is_rich: bool, roomy: bool, shelf: int
) -> Board:
    """The fullest layout that fits, on the felt."""
    if roomy:
        in_play = {
            panel.subject
            for panel in view.game.panels
            if panel.position == "table" and panel.widgets
        }
        full = boxes_of(view, ["table", "sheet"])
        fewer = tuple([box for box in full if box.is_seat or box.subject in in_play])
        if spread := _spread(full, fewer, width, height, is_rich, shelf):
            return spread
    return Board(_squeezed(boxes_of(view, ["table"]), width, height, is_rich)[:height])


def on_felt(row: Row, width: int) -> Row:
    return styled(fitted(row, width), "felt")


def sheets(view: TableView, width: int, is_rich: bool) -> list[Row]:
    found = _grid(boxes_of(view, ["table", "sheet"]), width, Fit(is_rich, 1000), _WIDEST - 2)
    return found.rows if found else []


def _grid(
    boxes: tuple[Box, ...],
    width: int,
    fit: Fit,
    narrowest: int = _NARROWEST,
    most: int = 10**6,
    held: int = 0,
) -> Board | None:
    """None if it would take more than `most` rows, which is known before any box is drawn."""
    shelves, heights = [], []
    for shelf in _shelves(boxes, max(1, width // narrowest)):
        seats = shelf[0].is_seat
        each = min(width // len(shelf), _WIDEST if seats or len(shelf) > 1 else 2 * _WIDEST)
        inner = [_contents(box, each - 2, fit) for box in shelf]
        tall = max([len(rows) - (rows[-1:] == [None]) for rows in inner])
        if (most := most - tall - 2) < 0:
            return None
        shelves.append((shelf, each))
        heights.append(tall)
    if len(heights) > 1 and 0 < held - heights[0] <= min(_SLACK, most):
        heights[0] = held
    rows: list[Row] = []
    for (shelf, each), tall in zip(shelves, heights, strict=True):
        spare = width - each * len(shelf)
        left, right = gap(spare // 2, "felt"), gap(spare - spare // 2, "felt")
        columns = [_framed(box, each, tall, fit) for box in shelf]
        rows += [sum(parts, left) + right for parts in zip(*columns, strict=True)]
    return Board(rows, *heights[:1])


@shared
def _spread(
    full: tuple[Box, ...],
    fewer: tuple[Box, ...],
    width: int,
    height: int,
    is_rich: bool,
    shelf: int,
) -> Board | None:
    # What is only on a sheet takes no width from what is in play.
    narrowest = max(_NARROWEST, min(_WIDEST, width // max(1, len(fewer))))
    for is_large, boxes in product((True, False), dict.fromkeys((full, fewer))):
        if found := _grid(boxes, width, Fit(is_rich, is_large=is_large), narrowest, height, shelf):
            return found
    return None


@shared
def _box(status: str, awaited: bool, *panels: PanelView) -> Box:
    first = panels[0]
    widgets = list(first.widgets)
    for before, panel in pairwise(panels):
        widgets += [_DIVIDER] if panel.position != before.position else []
        widgets += panel.widgets
    title, is_seat = phrase(first.title, "bold bright"), first.seat is not None
    return Box(first.subject, title, status, awaited, is_seat, tuple(widgets))


def _shelves(boxes: tuple[Box, ...], across: int) -> Iterator[tuple[Box, ...]]:
    """Seats apart from the rest, unless all fit on one; and six as three and three."""
    groups = [tuple(box for box in boxes if box.is_seat is kind) for kind in (True, False)]
    for group in [boxes] if len(boxes) <= across else groups:
        count = -(-len(group) // across)
        each = -(-len(group) // max(1, count))
        yield from (group[start : start + each] for start in range(0, len(group), each or 1))


@shared
def _squeezed(boxes: tuple[Box, ...], width: int, height: int, is_rich: bool) -> list[Row]:
    for fit in (Fit(is_rich), Fit(is_rich, 1)):
        if found := _grid(boxes, width, fit, most=height):
            return found.rows
    seats = tuple(box for box in boxes if box.is_seat)
    others = boxes[len(seats) :]
    if found := _grid(seats, width, Fit(is_rich, 1), most=height - len(others)):
        return found.rows + [on_felt(row, width) for row in _lines(others, width, 1, is_rich)]
    return [on_felt(row, width) for row in _listed(seats, boxes, width, height, is_rich)]


def _listed(
    seats: tuple[Box, ...], boxes: tuple[Box, ...], width: int, height: int, is_rich: bool
) -> list[Row]:
    for most in (2, 1):
        if len(rows := _lines(boxes, width, most, is_rich)) <= height:
            return rows
    rows = _lines(seats[: height - 1], width, 1, is_rich)
    rest, room = boxes[len(rows) :], height - len(rows)
    if len(rest) > 2 * room:
        more = Box("", say(f"{len(rest) - 2 * room + 1} more", "accent"), "F2", False, False, ())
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
    pointer = say("▸" if box.awaited else "", "alert")
    status = say(
        f" ({box.status})" if box.status else "",
        "wrong" if box.status in ("away", "vacant") else "dim",
    )
    return pointer + cropped(box.title, width - width_of(pointer + status)) + status


def _in_border(box: Box) -> bool:
    return bool(box.widgets) and box.widgets[0].kind == "pips" and not box.widgets[0].label


@shared
def _contents(box: Box, width: int, fit: Fit) -> list[Row | None]:
    """None is a line across."""
    rows: list[Row | None] = []
    for widget in box.widgets[1:] if _in_border(box) else box.widgets:
        if widget.kind != "divider":
            rows += _rows_of(widget, width, fit)
        elif rows and rows[-1] is not None:
            rows.append(None)
    return rows


@shared
def _rows_of(widget: Widget, width: int, fit: Fit) -> list[Row]:
    margin = 1 if width > _NARROWEST else 0
    return [gap(margin) + row for row in boxed(widget, width - 2 * margin, fit)]


@shared
def _framed(box: Box, width: int, height: int, fit: Fit) -> list[Row]:
    edge, inner = "accent" if box.awaited else "edge", width - 2
    rows = _contents(box, inner, fit)[:height]
    # A line across with nothing under it is dropped, unless a neighbour has something there.
    if len(rows) == height and rows[-1:] == [None]:
        rows.pop()
    pips = meter(box.widgets[0], 9) if _in_border(box) else ()
    top, bottom = _lids(_heading(box, inner - 1), width_of(_heading(box, 99)), pips, inner, edge)
    blanks = [_walled((), inner, edge)] * (height - len(rows))
    return [top, *[_walled(row, inner, edge) for row in rows], *blanks, bottom]


@shared
def _lids(heading: Row, wanted: int, pips: Row, inner: int, edge: str) -> tuple[Row, Row]:
    # The pips give way to the name, by moving to the lower edge.
    is_crowded = wanted + width_of(pips) + 2 > inner
    top = apart(heading + gap(1), () if is_crowded else pips, inner, "─", edge)
    bottom = apart((), pips if is_crowded else (), inner, "─", edge)
    return _edged("╭", top, "╮", edge), _edged("╰", bottom, "╯", edge)


@lru_cache(maxsize=4096)
def _walled(row: Row | None, inner: int, edge: str) -> Row:
    if row is None:
        return _edged("├", say("─" * inner, edge), "┤", edge)
    return _edged("│", fitted(row, inner), "│", edge)


def _edged(left: str, row: Row, right: str, edge: str) -> Row:
    return styled(say(left, edge) + row + say(right, edge), "felt", target=("key", "f2"))
