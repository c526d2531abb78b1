"""Pages to read: help, the rules in force, search results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import assert_never

from dirtyaces_tui.engine.public.phrases import Paragraph, plain
from dirtyaces_tui.ui.drawing.story import ruled
from dirtyaces_tui.ui.rows import Row, fitted, gap, phrase, say, width_of, wrapped

_WIDEST = 110
_TERM_WIDTH = 24


def page_rows(page: Sequence[Paragraph], width: int) -> list[Row]:
    width = min(width, _WIDEST)
    rows: list[Row] = []
    margin = _TERM_WIDTH
    for index, (style, text, term) in enumerate(page):
        if style in ("title", "heading"):
            section = takewhile(
                lambda each: each.style not in ("title", "heading"), page[index + 1 :]
            )
            margin = min(_TERM_WIDTH, 2 + max((len(each.term) for each in section), default=0))
            rows += [()] if rows else []
            title = say(plain(text), "bold accent" if style == "title" else "bold bright")
            rows += ruled(title, width) if style == "title" else [gap(1) + title]
        elif style == "code":
            code = plain(text).replace("\t", "  ")
            indent = min(len(code) - len(code.lstrip()), width // 2)
            rows += [
                gap(1 + indent) + row for row in wrapped(say(code.lstrip()), width - 2 - indent)
            ]
        elif style == "line" or style == "speech" or style == "fault":
            said = wrapped(say(f"{term} ", "bold") + phrase(text), width - 6)
            rows += [gap(5 if y else 1) + row for y, row in enumerate(said)]
        elif style == "entry":
            rows += _entry(say(term, "accent"), phrase(text), margin, width)
        elif style == "text" or style == "prose":
            rows += [gap(1) + row for row in wrapped(phrase(text), width - 2)]
            rows += [()] if style == "prose" else []
        else:
            assert_never(style)
    return rows


def _entry(term: Row, meaning: Row, margin: int, width: int) -> list[Row]:
    rows = [gap(margin + 2) + row for row in wrapped(meaning, width - margin - 3) if row]
    if width_of(term) < margin and rows:
        return [gap(2) + fitted(term, margin) + rows[0][1:], *rows[1:]]
    return [*(gap(2) + row for row in wrapped(term, width - 3)), *rows]
