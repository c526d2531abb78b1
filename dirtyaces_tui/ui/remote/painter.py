"""Turns frames into escape sequences for only the cells that changed.

The painter keeps a copy of what the terminal shows. So a frame that is never painted costs
nothing later, and a widget that redraws itself unchanged sends no bytes.
"""

from collections.abc import Iterable
from functools import lru_cache
from operator import is_not

from textual.geometry import Offset, Size
from textual.strip import Strip

from dirtyaces_tui.ui.remote.colour import PLAIN, Palette, Pen, pen_for
from dirtyaces_tui.ui.remote.runs import ANY_FOREGROUND, Stretch, joined, runs_of

# A column, a row, and what is drawn from there.
Stroke = tuple[int, int, Stretch]
_SHORT_GAP = 3
_BOLD, _DIM, _NEITHER_BOLD_NOR_DIM = "1", "2", "22"


class Painter:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._size = Size(0, 0)
        self._shown: list[Stretch] = []
        self._pen: Pen | None = None
        self._cursor = (-1, -1)

    def paint(self, strokes: Iterable[Stroke], size: Size, cursor: Offset) -> str:
        """What to send so that the terminal shows each stroke."""
        if size != self._size:
            self.forget()
            self._size, self._shown = size, [Stretch((), [None] * size.width)] * size.height
        output, shown = [], self._shown
        for x, y, stretch in strokes:
            if y < size.height and x < size.width and stretch is not shown[y]:
                column = self._cursor[0] if self._cursor[1] == y else -1
                text, shown[y], self._pen, column = _over(
                    shown[y], stretch, x, y, self._pen, column
                )
                if text:
                    output.append(text)
                    self._cursor = (column, y)
        # The cursor is hidden, but input methods open their window where it is.
        if cursor != self._cursor:
            output.append(_journey(self._cursor[0] if self._cursor[1] == cursor.y else -1, *cursor))
            self._cursor = cursor
        return "".join(output)


def stretch_of(strip: Strip, palette: Palette) -> Stretch:
    return joined([runs_of(text, pen_for(style, palette)) for text, style, _ in strip])


# The seats at a table are painted one after another, and most of their rows change alike.
@lru_cache(maxsize=256)
def _over(
    row: Stretch, stretch: Stretch, x: int, y: int, held: Pen | None, column: int
) -> tuple[str, Stretch, Pen | None, int]:
    """What to send, and the row, the pen and the cursor's column after it."""
    width, cells = len(row.cells), stretch.cells
    changed = bytes(map(is_not, cells, row.cells[x:]))
    if x or len(cells) != width:
        row = Stretch((), (row.cells[:x] + cells + row.cells[x + len(cells) :])[:width])
    else:
        row = stretch
    output, end, first = [], 0, changed.find(1)
    for pen, glyphs, _ in stretch.runs if first >= 0 else ():
        start = end
        end += len(glyphs)
        if first >= end:
            continue
        if isinstance(glyphs, str):
            last = changed.rfind(1, first, end) + 1
            # Writing a few cells again is shorter than moving past them.
            if first - start < _SHORT_GAP and column == x + start:
                first = start
            if 0 < end - last < _SHORT_GAP and 1 in changed[end : end + _SHORT_GAP]:
                last = end
            text = glyphs[first - start : last - start]
        else:
            first, last, text = start, end, _whole(glyphs, x + start)
        if column != x + first:
            output.append(_journey(column, x + first, y))
        if pen is not held:
            codes, held = _change_of_pen(held, pen)
            output.append(codes)
        output.append(text)
        column = x + last
        if (first := changed.find(1, end)) < 0:
            break
    return "".join(output), row, held, column if column < width else -1


def _journey(column: int, x: int, y: int) -> str:
    """From this column of the same row, or with -1 from anywhere."""
    if column < 0:
        return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"
    # Even if the terminal has drawn something wider than we think, this lands in the right place.
    return f"\x1b[{x + 1}G"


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
    unwanted = set(held.attributes if held else ()) - set(wanted.attributes)
    if held and unwanted == {_BOLD} and _DIM not in wanted.attributes:
        # Far shorter than starting afresh and naming both colours again.
        codes.append(_NEITHER_BOLD_NOR_DIM)
    elif held is None or unwanted:
        codes.append("0")
        held = PLAIN
    codes += [code for code in wanted.attributes if code not in held.attributes]
    if wanted.foreground != held.foreground:
        codes.append(wanted.foreground)
    if wanted.background != held.background:
        codes.append(wanted.background)
    return f"\x1b[{';'.join(codes)}m" if codes else "", wanted
