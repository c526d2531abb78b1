"""Turns frames into escape sequences for only the cells that changed.

The painter keeps a copy of what the terminal shows. So a frame that is never painted costs
nothing later, and a widget that redraws itself unchanged sends no bytes.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import split_graphemes
from textual.geometry import Offset, Size
from textual.strip import Strip

from dirtyaces_tui.ui.remote.colour import Palette, Pen, pen_for

# What a cell shows. The right half of a wide character is "".
Cell = tuple[str, Pen]

# Control and direction-override characters. Text that holds them must not steer the terminal.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Underline, reverse and strike: the attributes that show on a space.
_SHOWN_ON_SPACES = {"4", "7", "9"}
_ANY_FOREGROUND = ""
# Moving the cursor takes four bytes, so a shorter gap is written over.
_SHORT_GAP = 3


class Painter:
    def __init__(self) -> None:
        self._size = Size(0, 0)
        self._shown: list[list[Cell | None]] = []
        self._pen: Pen | None = None
        self._cursor: tuple[int, int] | None = None
        self._output: list[str] = []

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._size = Size(0, 0)
        self._shown = []
        self._pen = self._cursor = None

    def paint(
        self, strips: Iterable[tuple[int, int, Strip]], size: Size, palette: Palette, cursor: Offset
    ) -> str:
        """What to send so that the terminal shows each strip at its column and row."""
        if size != self._size:
            self.forget()
            self._size = size
            self._shown = [[None] * size.width for _ in range(size.height)]
        for x, y, strip in strips:
            if y < size.height and x < size.width:
                cells: list[Cell] = []
                for text, style, _ in strip:
                    cells += _cells(text, pen_for(style, palette))
                self._paint_cells(x, y, cells[: size.width - x])
        # The cursor is hidden, but input methods open their window where it is.
        self._move_to(*cursor)
        output = "".join(self._output)
        self._output.clear()
        return output

    def _paint_cells(self, x: int, y: int, cells: list[Cell]) -> None:
        span = slice(x, x + len(cells))
        before = self._shown[y][span]
        if before == cells:
            return
        self._shown[y][span] = cells
        runs: list[list[int]] = []
        for index, cell in enumerate(cells):
            if cell != before[index]:
                if runs and index - runs[-1][1] <= _SHORT_GAP:
                    runs[-1][1] = index + 1
                else:
                    runs.append([index if cell[0] else max(0, index - 1), index + 1])
        for start, end in runs:
            if end < len(cells) and not cells[end][0]:
                end += 1
            self._write(x + start, y, cells[start:end])

    def _write(self, x: int, y: int, cells: list[Cell]) -> None:
        self._move_to(x, y)
        append = self._output.append
        last_pen = None
        for index, (glyph, pen) in enumerate(cells):
            if pen is not last_pen:
                self._take_up(last_pen := pen)
            if len(glyph) <= 1:
                append(glyph)
                continue
            # Terminals disagree on the width of joined emoji and the like. Clear the room that
            # we give it, and say where to go on, so that the rest of the row stays in place.
            width = 2 if index + 1 < len(cells) and not cells[index + 1][0] else 1
            column = x + index + 1
            append(f"{' ' * width}\x1b[{column}G{glyph}\x1b[{column + width}G")
        end = x + len(cells)
        self._cursor = (end, y) if end < self._size.width else None

    def _move_to(self, x: int, y: int) -> None:
        if self._cursor == (x, y):
            return
        same_row = self._cursor is not None and self._cursor[1] == y
        self._output.append(f"\x1b[{x + 1}G" if same_row else f"\x1b[{y + 1};{x + 1}H")
        self._cursor = (x, y)

    def _take_up(self, pen: Pen) -> None:
        codes, self._pen = _change_of_pen(self._pen, pen)
        self._output.append(codes)


@lru_cache(maxsize=4096)
def _change_of_pen(held: Pen | None, wanted: Pen) -> tuple[str, Pen]:
    codes = []
    if held is None or held.attributes != wanted.attributes:
        codes += ["0", *wanted.attributes]
        held = Pen(wanted.attributes, "39", "49")
    foreground = held.foreground if wanted.foreground == _ANY_FOREGROUND else wanted.foreground
    if foreground != held.foreground:
        codes.append(foreground)
    if wanted.background != held.background:
        codes.append(wanted.background)
    return f"\x1b[{';'.join(codes)}m" if codes else "", wanted._replace(foreground=foreground)


@lru_cache(maxsize=4096)
def _cells(text: str, pen: Pen) -> tuple[Cell, ...]:
    if text.isascii() and text.isprintable():
        return tuple([_cell(character, pen) for character in text])
    cells = []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            cells.append(_cell(_UNSAFE.sub("", text[start:end]) or " ", pen))
            cells += [_cell("", pen)] * (width - 1)
    return tuple(cells)


@lru_cache(maxsize=8192)
def _cell(glyph: str, pen: Pen) -> Cell:
    """Cached so that all screens share their cells, and mostly compare them by identity."""
    if glyph == " " and _SHOWN_ON_SPACES.isdisjoint(pen.attributes):
        return glyph, pen._replace(foreground=_ANY_FOREGROUND)
    return glyph, pen
