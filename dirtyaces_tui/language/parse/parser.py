"""Text to syntax, reporting a mistake in every declaration that has one."""

from __future__ import annotations

import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import Any

from attrs import evolve
from lark import Lark, Token, Tree, UnexpectedInput
from platformdirs import user_cache_path

from dirtyaces_tui.data import GRAMMAR
from dirtyaces_tui.language import limits
from dirtyaces_tui.language.diagnostics import MOST_SHOWN, Diagnostic, Mistake, RulesError
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.parse.builder import Builder
from dirtyaces_tui.language.parse.common_mistakes import DECLARATIONS
from dirtyaces_tui.language.parse.errors import IndentationMistake, explain
from dirtyaces_tui.language.parse.indentation import Layout, LayoutError, MarginError, too_deep
from dirtyaces_tui.language.parse.long_text import on_one_line
from dirtyaces_tui.language.source import Source

# A stray line at the margin stays with the declaration above, which it was probably meant for.
_DECLARATION_START = re.compile(
    rf"^(?=(?:{'|'.join(DECLARATIONS)})\b)|(?<=\n\n)(?=[^\s#)\]])", re.MULTILINE | re.IGNORECASE
)
# A line, with all that hangs on it: deeper lines, and the `else` of an `if`.
_WITH_ITS_BLOCK = re.compile(r"([ \t]+)[^\n]*(?:\n+\1(?:[ \t]|else\b)[^\n]*)*")
_UNNAMED_EXAMPLE = re.compile(r'^example +".*(?:\n+[ \t#)\]].*)*', re.MULTILINE)
_WORD = re.compile(r'"[^"{\n]*"|^[ \t]*(#.*)|\w+|\S', re.MULTILINE)
_LONGEST_RETRIED = 5_000
# Syntax takes a few hundred times the room of its text.
_LONGEST_KEPT = 24_000


@cache
def _lark() -> Lark:
    # Building the tables takes longer than checking a game. Lark would cache them in the shared
    # temporary folder, where another user could plant a pickle.
    grammar = GRAMMAR.read_text(encoding="utf-8")
    # Two installations must not keep overwriting each other's.
    version = zlib.crc32(f"{sys.version_info[:2]}{grammar}".encode())
    try:
        folder = user_cache_path("dirtyaces", ensure_exists=True)
        tables: str | bool = str(folder / f"grammar-{version:08x}.cache")
    except OSError:
        tables = False
    return Lark(
        grammar,
        parser="lalr",
        start=["file", "expression"],
        postlex=Layout(),
        propagate_positions=True,
        cache=tables,
    )


def parse(source: Source, *, examples: bool = True) -> syntax.File:
    """Without `examples` it passes over those with no name, which nothing else can refer to."""
    is_small = len(source.text) <= _LONGEST_KEPT
    skips = not examples and _UNNAMED_EXAMPLE.search(source.text) is not None
    return (_parse_and_keep if is_small else _parse_file)(source, skips)


def reparse(source: Source, *, examples: bool = True) -> syntax.File:
    """As `parse`, for a file that is being edited: Lark reads only the declarations that changed.

    What it keeps is bounded in number and not in size, so it is not for strangers' files.
    """
    text = _text_to_parse(source, skips_examples=not examples)
    items: list[Any] = []
    try:
        for start, end in _declaration_spans(text):
            items += _parse_part(source, text[start:end], start, "file", _kept_tree)
    except Mistake:
        # It may be no mistake: inside brackets, a line can look like the start of a declaration.
        return parse(source, examples=examples)
    return _as_file(source, items)


def _parse_file(source: Source, skips_examples: bool) -> syntax.File:
    text = _text_to_parse(source, skips_examples)
    try:
        items = _parse_part(source, text, 0, "file")
    except Mistake as whole:
        raise RulesError(
            [*islice(_each_mistake(source), MOST_SHOWN + 1)] or [whole.diagnostic]
        ) from None
    return _as_file(source, items)


_parse_and_keep = lru_cache(maxsize=128)(_parse_file)


def _text_to_parse(source: Source, skips_examples: bool) -> str:
    """Examples are turned into comments of the same length, so that every place stays true."""
    _check_length(source)
    if not skips_examples:
        return source.text
    pieces, reached = [], 0
    for found in _UNNAMED_EXAMPLE.finditer(on_one_line(source.text)):
        pieces += [source.text[reached : found.start()], "#" * len(found[0])]
        reached = found.end()
    return "".join([*pieces, source.text[reached:]])


def _as_file(source: Source, items: Sequence[Any]) -> syntax.File:
    headers = [item for item in items if isinstance(item, syntax.Header)]
    if misplaced := [header for header in headers if header is not items[0]]:
        message = "A file names its game or variant once, before anything else."
        fix = "Move this line to the top, or to a file of its own."
        raise RulesError([Diagnostic(misplaced[0].name.place, message, fix)])
    declarations = tuple(each for item in items[len(headers) :] for each in item)
    return syntax.File(source, headers[0] if headers else None, declarations)


def _check_length(source: Source) -> None:
    """Refuses too many words, since parsing takes its time by the word and not by the byte."""
    if len(source.text) <= limits.WORDS:
        return
    words = (found for found in _WORD.finditer(source.text) if not found[1])
    if extra := next(islice(words, limits.WORDS, None), None):
        message = f"This file has more than {limits.WORDS:,} words and signs, which is the limit."
        fix = "Split a large game into a folder of files."
        raise RulesError([Diagnostic(source.place(*extra.span()), message, fix)])


def _declaration_spans(text: str) -> Iterator[tuple[int, int]]:
    starts = sorted(
        {0, *(found.start() for found in _DECLARATION_START.finditer(on_one_line(text)))}
    )
    return pairwise([*starts, len(text)])


def _each_mistake(source: Source) -> Iterator[Diagnostic]:
    for start, end in _declaration_spans(source.text):
        yield from _mistakes_within(source, start, end)


def _mistakes_within(source: Source, start: int, end: int) -> Iterator[Diagnostic]:
    """Each wrong line of one declaration is rubbed out in turn, to reach those below it."""
    mended, reached = source, start
    while True:
        try:
            _parse_part(mended, mended.text[start:end], start, "file")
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


def _tree(text: str, rule: str) -> Tree[Token]:
    tree = _lark().parse(text, start=rule)
    _check_depth(tree)
    return tree


# A tree counts its places from the start of its own text, so it is still true once that has moved.
_kept_tree = lru_cache(maxsize=2048)(_tree)


def _parse_part(
    source: Source,
    text: str,
    start: int,
    rule: str,
    tree_of: Callable[[str, str], Tree[Token]] = _tree,
) -> Any:
    try:
        tree = tree_of(text, rule)
    except UnexpectedInput as error:
        raise explain(error, source, start, start + len(text), in_text=rule != "file") from None
    except LayoutError as error:
        kind = IndentationMistake if isinstance(error, MarginError) else Mistake
        raise kind(source.place(start + error.offset), error.message, error.fix) from None

    def parse_hole(start: int, end: int) -> Any:
        return _parse_part(source, source.text[start:end], start, "expression", tree_of)

    return Builder(source, start, parse_hole).build(tree)


def _check_depth(tree: Tree[Token]) -> None:
    """Refuses a deep tree, since all that follows recurses. `1 + 1 + ...` needs no brackets."""
    level = [tree]
    for _ in range(limits.NESTING * 2):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if not level:
            return
    raise too_deep(next((node.meta.start_pos for node in level if not node.meta.empty), 0))
