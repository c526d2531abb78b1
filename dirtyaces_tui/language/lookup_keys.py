"""The keys of a lookup's rows: words, faces, or numbers and ranges of them."""

from __future__ import annotations

from itertools import pairwise
from typing import Literal

from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.parse.syntax import Row
from dirtyaces_tui.language.source import Word
from dirtyaces_tui.language.variants import Entry
from dirtyaces_tui.language.vocabulary import JOKER_RANK, plural

KeyKind = Literal["word", "face", "number"]
_CATCH_ALLS = ("else", "otherwise", "default", "other", "others", "any", "rest")


def key_kind(entry: Entry) -> KeyKind:
    """That of its first row. A joker, which has no code, is a word that may stand among faces."""
    keys = (row.key for layer in entry.layers() for row in layer.content.rows)
    return next((_kind_of(key) for key in keys if key != JOKER_RANK), "word")


def rows_by_key(entry: Entry) -> dict[str | range, Row]:
    """An extension's row takes the place of one with the very same key."""
    kind = key_kind(entry)
    rows: dict[str | range, Row] = {}
    for layer in entry.layers():
        own: set[str | range] = set()
        for row in layer.content.rows:
            key = _key(row, kind, entry.name)
            if key in own:
                message = f"`{written_key(key)}` already has a row."
                raise Mistake(row.key.place, message, "Keep one of them.")
            own.add(key)
            rows[key] = row
    ranges = sorted((key for key in rows if isinstance(key, range)), key=lambda key: key.start)
    for lower, higher in pairwise(ranges):
        if higher.start in lower:
            raise Mistake(
                rows[higher].key.place,
                f"`{written_key(higher)}` overlaps `{written_key(lower)}`: "
                f"both hold {higher.start}.",
                "Give each number one row.",
                (rows[lower].key.place, "the other is here"),
            )
    return rows


def written_key(key: str | range) -> str:
    if isinstance(key, str):
        return JOKER_RANK if key == JOKER_RANK.upper() else key
    return str(key.start) if len(key) == 1 else f"{key.start} to {key[-1]}"


def _kind_of(key: Word) -> KeyKind:
    if key.lstrip("-").isdigit():
        return "number"
    return "word" if key.islower() else "face"


def _key(row: Row, kind: KeyKind, name: str) -> str | range:
    first, last = row.key, row.last or row.key
    if row.last and {_kind_of(first), _kind_of(last)} != {"number"}:
        fix = "Give each a row, or key the rows by number and look up a card's `.value`."
        raise Mistake(first.place, "A range runs from one number to another.", fix)
    if kind == "face" and first == JOKER_RANK:
        return first.upper()
    if _kind_of(first) != kind:
        message = f"The keys of this lookup are {kind}s, and `{first}` is a {_kind_of(first)}."
        fix = "Use one kind of key, or make a second lookup."
        if first in _CATCH_ALLS:
            message = "A lookup has no row for everything else."
            fix = f"Give each key a row, or test before reading: `if ... in {plural(name)}`."
        raise Mistake(first.place, message, fix)
    if kind != "number":
        return str(first)
    if int(first) > int(last):
        raise Mistake(first.place, "This range runs backwards.", f"Write `{last} to {first}`.")
    return range(int(first), int(last) + 1)
