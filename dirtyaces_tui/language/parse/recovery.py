"""Reads on past a mistake, so that a file's mistakes are all told at once."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from dirtyaces_tui.language.diagnostics import Diagnostic, Mistake
from dirtyaces_tui.language.parse.errors import IndentationMistake
from dirtyaces_tui.language.parse.grammar import parse_part
from dirtyaces_tui.language.source import Source

# A line, with all that hangs on it: deeper lines, and the `else` of an `if`.
_WITH_ITS_BLOCK = re.compile(r"([ \t]+)[^\n]*(?:\n+\1(?:[ \t]|else\b)[^\n]*)*")
_LONGEST_RETRIED = 5_000


def mistakes_within(source: Source, start: int, end: int) -> Iterator[Diagnostic]:
    """Each wrong line of one declaration is rubbed out in turn, to reach those below it."""
    mended, reached = source, start
    while True:
        try:
            parse_part(mended, mended.text[start:end], start)
            return
        except Mistake as mistake:
            found, text = mistake.diagnostic, mended.text
            needs_indenting = isinstance(mistake, IndentationMistake)
        if found.place.start < reached:
            return
        yield evolve(found, place=source.place(found.place.start, found.place.end))
        line = _WITH_ITS_BLOCK.match(text, found.place.line_start, end)
        if line is None or end - start > _LONGEST_RETRIED:
            return
        if needs_indenting or not _stands_alone(line, start):
            return
        reached = line.end()
        mended = Source(source.name, text[: line.start()] + "\n" * len(line[0]) + text[reached:])


def _stands_alone(line: re.Match[str], start: int) -> bool:
    """Whether no other line leans on this one, and so would seem wrong without it."""
    above = line.string[start : line.start()]
    is_closed = all(
        text.count("(") == text.count(")") and text.count("[") == text.count("]")
        for text in (above, line[0])
    )
    return is_closed and "define " not in above and '"""' not in line[0]
