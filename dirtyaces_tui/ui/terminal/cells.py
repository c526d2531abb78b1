"""Text cut into runs, which are ready both to compare with a terminal's cells and to send."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import attrs
from rich.cells import split_graphemes

from dirtyaces_tui.ui.terminal.colour import Pen
from dirtyaces_tui.unsafe_text import UNSAFE

# What a cell shows. The right half of a wide character is "".
Cell = tuple[str, Pen]
ANY_FOREGROUND = ""

# Latin letters, punctuation, arrows, borders, shapes and suits: each is one cell in any company.
_NARROW = re.compile("[ -~¡-¬®-ſ‐-‧←-↓─-◼♠-♦]*")
# Moving the cursor takes four bytes, so a shorter gap is not worth a run of its own.
_LONG_GAP = re.compile("( {5,})")


# Cells that one pen draws: the pen, a glyph for each (as a string where it can be), and the cells.
CellRun = tuple[Pen, str | tuple[str, ...], tuple[Cell, ...]]


@attrs.define(eq=False)
class Stretch:
    """Part or all of a row. It is never changed, and is known by its identity."""

    runs: Sequence[CellRun]
    # None where it is not known what the terminal shows.
    cells: list[Cell | None]


def joined(parts: Iterable[Iterable[CellRun]]) -> Stretch:
    runs = [*chain.from_iterable(parts)]
    cells: list[Cell | None] = []
    for run in runs:
        cells += run[2]
    return Stretch(runs, cells)


@lru_cache(maxsize=4096)
def runs_of(text: str, pen: Pen) -> tuple[CellRun, ...]:
    if _NARROW.fullmatch(text):
        return tuple([_run(part, pen) for part in _LONG_GAP.split(text) if part])
    return tuple(_measured(text, pen))


def _measured(text: str, pen: Pen) -> Iterator[CellRun]:
    narrow = ""
    for start, end, width in split_graphemes(text)[0]:
        glyph = UNSAFE.sub("", text[start:end]) or " "
        if width == len(glyph) == 1:
            narrow += glyph
        elif width:
            if narrow:
                yield _run(narrow, pen)
            narrow = ""
            yield _run((glyph, *[""] * (width - 1)), pen)
    if narrow:
        yield _run(narrow, pen)


def _run(glyphs: str | tuple[str, ...], pen: Pen) -> CellRun:
    drawn = _cells_in(pen)
    cells = tuple(map(drawn.__getitem__, glyphs))
    is_blank = isinstance(glyphs, str) and not glyphs.strip(" ")
    return cells[0][1] if is_blank else pen, glyphs, cells


class _Cells(dict[str, Cell]):
    """One object for each cell, on all screens, so that cells are compared by identity.

    To forget one only means that it may be sent again.
    """

    MOST = 512

    def __init__(self, pen: Pen) -> None:
        self._pen = pen

    def __missing__(self, glyph: str) -> Cell:
        if len(self) >= self.MOST:
            self.clear()
        pen = self._pen
        if glyph == " " and pen.foreground and not pen.marks_spaces:
            self[glyph] = _cells_in(Pen((), ANY_FOREGROUND, pen.background))[glyph]
        else:
            self[glyph] = glyph, pen
        return self[glyph]


_cells_in = lru_cache(maxsize=512)(_Cells)
