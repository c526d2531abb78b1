"""Pictures of an emulated terminal, so they show what a client gets at its own colour depth.

To look at snapshots: python -m tests.support.pictures OUT.png SNAPSHOT.svg...
"""

import re
import sys
from html import escape
from itertools import groupby
from pathlib import Path

_WIDTH, _HEIGHT = 9, 18
# xterm's, by pyte's names. "bfightmagenta" is how pyte spells that background.
_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_PLAIN = ("000000", "cd0000", "00cd00", "cdcd00", "0000ee", "cd00cd", "00cdcd", "e5e5e5")
_BRIGHT = ("7f7f7f", "ff0000", "00ff00", "ffff00", "5c5cff", "ff00ff", "00ffff", "ffffff")
_COLOURS = dict(zip(_NAMES, _PLAIN, strict=True)) | {"bfightmagenta": "ff00ff"}
_COLOURS |= {f"bright{name}": colour for name, colour in zip(_NAMES, _BRIGHT, strict=True)}
_CLASSES = {"b": "bold", "i": "italics", "u": "underscore"}


def picture_of(screen):
    papers, texts = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for colour, run in groupby(cells, lambda cell: _colours(cell[1])[1]):
            run = list(run)
            box = f'x="{run[0][0] * _WIDTH}" y="{y * _HEIGHT}" width="{len(run) * _WIDTH}"'
            papers.append(f'<rect {box} height="{_HEIGHT}" fill="#{colour}"/>')
        for (colour, classes, _), run in groupby(_with_steady_blanks(cells), _pen):
            run = list(run)
            if text := "".join(cell.data for _, cell in run).rstrip():
                place = f'x="{run[0][0] * _WIDTH}" y="{y * _HEIGHT + 14}"'
                texts.append(f'<text {place} fill="#{colour}"{classes}>{escape(text)}</text>')
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" '
            f'viewBox="0 0 {screen.columns * _WIDTH} {screen.lines * _HEIGHT}">',
            '<style>text{font-family:"DejaVu Sans Mono",Menlo,monospace;font-size:14.95px;'
            "white-space:pre}rect{shape-rendering:crispEdges}.b{font-weight:bold}"
            ".i{font-style:italic}.u{text-decoration:underline}</style>",
            *papers,
            *texts,
            "</svg>\n",
        ]
    )


def contact_sheet(pictures, across=2):
    import resvg_py

    sizes = [
        [*map(int, re.search(r'viewBox="0 0 (\d+) (\d+)', each).groups())] for each in pictures
    ]
    width, height = (max(side) + _HEIGHT * (len(sizes) > 1) for side in zip(*sizes, strict=True))
    placed = [
        picture.replace(
            "<svg ",
            f'<svg x="{index % across * width}" y="{index // across * height}" '
            f'width="{size[0]}" height="{size[1]}" ',
        )
        for index, (picture, size) in enumerate(zip(pictures, sizes, strict=True))
    ]
    whole = f"0 0 {width * min(across, len(pictures))} {height * -(-len(pictures) // across)}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{whole}">{"".join(placed)}</svg>'
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


def _colours(cell):
    ink = _COLOURS.get(cell.fg, "e5e5e5" if cell.fg == "default" else cell.fg)
    paper = _COLOURS.get(cell.bg, "000000" if cell.bg == "default" else cell.bg)
    return (paper, ink) if cell.reverse else (ink, paper)


def _with_steady_blanks(cells):
    """A blank keeps whatever ink was last in use, which depends on what was drawn before."""
    last = cells[0][1]._replace(fg="default", bold=False, italics=False, reverse=False)
    for x, cell in cells:
        last = last._replace(data=" ") if cell.data == " " and not cell.underscore else cell
        yield x, last


def _pen(placed):
    """A character from another font is set by itself, or it would push its neighbours along."""
    x, cell = placed
    names = " ".join(name for name, attribute in _CLASSES.items() if getattr(cell, attribute))
    is_foreign = not cell.data or max(cell.data) > "\u27bf"
    return _colours(cell)[0], f' class="{names}"' if names else "", x if is_foreign else -1


if __name__ == "__main__":
    target, *sources = map(Path, sys.argv[1:])
    target.write_bytes(contact_sheet([source.read_text(encoding="utf-8") for source in sources]))
