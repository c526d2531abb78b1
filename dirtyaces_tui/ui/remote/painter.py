"""Turns frames into escape sequences for only the cells that changed.

The painter keeps a copy of what the terminal shows. So a frame that is never painted costs
nothing later, and a widget that redraws itself unchanged sends no bytes.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import is_not

from textual.geometry import Offset, Size
from textual.strip import Strip

from dirtyaces_tui.ui.remote.colour import PLAIN, Palette, Pen, pen_for
from dirtyaces_tui.ui.remote.runs import ANY_FOREGROUND, Cell, Run, runs_of

# A column, a row, and what is drawn from there.
Stroke = tuple[int, int, Sequence[Run]]


class Painter:
    def __init__(self) -> None:
        self._size = Size(0, 0)
        self._shown: list[list[Cell | None]] = []
        self._pen: Pen | None = None
        self._column = self._row = -1
        self._output: list[str] = []

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._size = Size(0, 0)
        self._shown = []
        self._pen = None
        self._column = self._row = -1

    def paint(self, strokes: Iterable[Stroke], size: Size, cursor: Offset) -> str:
        """What to send so that the terminal shows each stroke."""
        if size != self._size:
            self.forget()
            self._size = size
            self._shown = [[None] * size.width for _ in range(size.height)]
        for x, y, runs in strokes:
            if y < size.height and x < size.width:
                self._paint_row(x, y, runs)
        # The cursor is hidden, but input methods open their window where it is.
        if cursor != (self._column, self._row):
            self._output.append(_journey(self._column if cursor.y == self._row else -1, *cursor))
            self._column, self._row = cursor
        output = "".join(self._output)
        self._output.clear()
        return output

    def _paint_row(self, x: int, y: int, runs: Sequence[Run]) -> None:
        """Most of a move's time is spent here, so Python looks at runs and never at cells."""
        cells: list[Cell] = []
        for run in runs:
            cells += run.cells
        shown, width = self._shown[y], self._size.width
        del cells[width - x :]
        changed = bytes(map(is_not, cells, shown[x:]))
        first = changed.find(1)
        if first < 0:
            return
        shown[x : x + len(cells)] = cells
        append, held, end = self._output.append, self._pen, 0
        column = self._column if y == self._row else -1
        for pen, glyphs, _ in runs:
            start = end
            end += len(glyphs)
            if first >= end:
                continue
            if isinstance(glyphs, str):
                last = changed.rfind(1, first, end) + 1
                text = glyphs[first - start : last - start]
            else:
                first, last = start, end
                text = _whole(glyphs, x + start)
            if column != x + first:
                append(_journey(column, x + first, y))
            if pen is not held:
                codes, held = _change_of_pen(held, pen)
                append(codes)
            append(text)
            column = x + last
            first = changed.find(1, end)
            if first < 0:
                break
        self._pen, self._column, self._row = held, column if column < width else -1, y


def runs_in(strip: Strip, palette: Palette) -> list[Run]:
    return [run for text, style, _ in strip for run in runs_of(text, pen_for(style, palette))]


def _journey(column: int, x: int, y: int) -> str:
    """From this column of the same row, or with -1 from anywhere."""
    return f"\x1b[{y + 1};{x + 1}H" if column < 0 else f"\x1b[{x + 1}G"


def _whole(glyphs: tuple[str, ...], x: int) -> str:
    if len(glyphs[0]) == 1:
        return glyphs[0]
    # Terminals disagree on the width of joined emoji and the like. Clear the room that we give
    # it, and say where to go on, so that the rest of the row stays in place.
    return f"{' ' * len(glyphs)}\x1b[{x + 1}G{glyphs[0]}\x1b[{x + 1 + len(glyphs)}G"


@lru_cache(maxsize=4096)
def _change_of_pen(held: Pen | None, wanted: Pen) -> tuple[str, Pen]:
    codes = []
    if wanted.foreground == ANY_FOREGROUND:
        # Spaces need only their background, from a pen that leaves no mark on them.
        fit = held if held and not held.marks_spaces else PLAIN
        wanted = fit._replace(background=wanted.background)
    if held is None or not set(held.attributes) <= set(wanted.attributes):
        codes.append("0")
        held = PLAIN
    codes += [code for code in wanted.attributes if code not in held.attributes]
    if wanted.foreground != held.foreground:
        codes.append(wanted.foreground)
    if wanted.background != held.background:
        codes.append(wanted.background)
    return f"\x1b[{';'.join(codes)}m" if codes else "", wanted
