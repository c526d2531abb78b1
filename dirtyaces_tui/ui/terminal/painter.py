"""Turns frames into escape sequences for only the cells that changed.

The painter keeps a copy of what the terminal shows. So a frame that is never painted costs
nothing later, and a widget that redraws itself unchanged sends no bytes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from operator import is_not
from zlib import crc32

from textual.geometry import Offset, Size
from textual.strip import Strip

from dirtyaces_tui.ui.terminal.cells import ANY_FOREGROUND, Stretch, joined, runs_of
from dirtyaces_tui.ui.terminal.colour import PLAIN, Palette, Pen, pen_for

# A column, a row, and what is drawn from there.
Stroke = tuple[int, int, Stretch]
_SHORT_GAP = 5
_FROM_THE_EDGE = re.compile(r"\x1b\[(\d+)H([ -~]+)")
_WRAP, _NO_WRAP = "\x1b[?7h", "\x1b[?7l"
_BOLD, _DIM, _NEITHER_BOLD_NOR_DIM = "1", "2", "22"


class Painter:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Assume nothing about what the terminal shows."""
        self._size = Size(0, 0)
        # Each row, in the parts that it was last painted in, by their columns.
        self._shown: list[dict[int, Stretch]] = []
        self._pen: Pen | None = None
        self._cursor: Offset | None = None

    def paint(self, strokes: Iterable[Stroke], size: Size, cursor: Offset) -> str:
        """What to send so that the terminal shows each stroke. None may overlap another."""
        if size != self._size:
            self.forget()
            unknown = Stretch((), [None] * size.width)
            self._size, self._shown = size, [{0: unknown} for _ in range(size.height)]
        work: defaultdict[Pen, list[str]] = defaultdict(list)
        (width, height), shown = size, self._shown
        for x, y, stretch in strokes:
            if y >= height or x >= width or not stretch.cells:
                continue
            parts = shown[y]
            old, kept = parts.get(x), stretch
            if old is None or len(old.cells) != len(stretch.cells):
                if x + len(stretch.cells) > width:
                    kept = Stretch((), stretch.cells[: width - x])
                parts = shown[y] = _cut(parts, x, x + len(kept.cells))
                old = parts[x]
            if old is not stretch:
                parts[x] = kept
                for pen, text in _over(old, stretch, x, y):
                    work[pen].append(text)
        # To move the cursor takes fewer bytes than to change pens, so each is taken up only once.
        output = []
        for pen in sorted(work):
            codes, self._pen = _change_of_pen(self._pen, pen)
            written = _run_on(work[pen], width) if pen.is_underlined else "".join(work[pen])
            output += [codes, _as_link(written, pen.link) if pen.link else written]
        # The cursor is hidden, but input methods open their window where it is.
        if output or cursor != self._cursor:
            output.append(_move_to(*cursor))
            self._cursor = cursor
        return "".join(output)


def stretch_of(strip: Strip, palette: Palette) -> Stretch:
    return joined([runs_of(text, pen_for(style, palette)) for text, style, _ in strip])


def _as_link(written: str, address: str) -> str:
    """The id tells a terminal that the pieces on several rows are one link."""
    return f"\x1b]8;id={crc32(address.encode()):x};{address}\x1b\\{written}\x1b]8;;\x1b\\"


def _run_on(texts: list[str], width: int) -> str:
    """Lets the terminal itself wrap from a full row to the next, so that they are copied as one."""
    output, runs_into, wraps = [], 0, False
    for text in texts:
        found = _FROM_THE_EDGE.fullmatch(text)
        is_continued = found is not None and int(found[1]) == runs_into
        output.append(found[2] if found and is_continued else text)
        runs_into = int(found[1]) + 1 if found and len(found[2]) == width else 0
        wraps |= is_continued
    return f"{_WRAP}{''.join(output)}{_NO_WRAP}" if wraps else "".join(output)


def _cut(parts: dict[int, Stretch], start: int, end: int) -> dict[int, Stretch]:
    """The same cells, with one part from `start` to `end`."""
    cells = [*chain.from_iterable(part.cells for part in parts.values())]
    edges = sorted({start, end, len(cells), *(x for x in parts if not start < x < end)})
    return {
        x: parts[x]
        if x in parts and len(parts[x].cells) == after - x
        else Stretch((), cells[x:after])
        for x, after in pairwise(edges)
    }


# The seats at a table are painted one after another, and most of their rows change alike.
@lru_cache(maxsize=256)
def _over(old: Stretch, stretch: Stretch, x: int, y: int) -> list[tuple[Pen, str]]:
    """What each pen must write to turn the one into the other."""
    changed = bytes(map(is_not, stretch.cells, old.cells))
    # For each pen: what it has written, and the column that leaves it at.
    written: dict[Pen, str] = {}
    columns: dict[Pen, int] = {}
    held, end, first = None, 0, changed.find(1)
    for pen, glyphs, _ in stretch.runs if first >= 0 else ():
        start = end
        end += len(glyphs)
        if first >= end:
            continue
        if pen.foreground != ANY_FOREGROUND or not (held and _can_clear(held, pen.background)):
            held = pen
        column = columns.get(held)
        if isinstance(glyphs, str):
            last = changed.rfind(1, first, end) + 1
            # Writing a few cells again is shorter than moving past them.
            if column == start and first - start < _SHORT_GAP:
                first = start
            text = glyphs[first - start : last - start]
        else:
            first, last, text = start, end, _whole(glyphs, x + start)
        if column is None:
            written[held] = _move_to(x + first, y) + text
        else:
            written[held] += text if column == first else f"\x1b[{x + first + 1}G{text}"
        columns[held], first = last, changed.find(1, end)
        if first < 0:
            break
    return [*written.items()]


def _can_clear(pen: Pen, background: str) -> bool:
    return pen.background == background and not pen.marks_spaces


@lru_cache(maxsize=8192)
def _move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"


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
