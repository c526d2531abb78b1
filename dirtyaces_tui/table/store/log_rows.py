"""A line of the story as a row of the store, and back."""

from __future__ import annotations

import json
from typing import Any

from dirtyaces_tui.engine.public.phrases import Phrase, Span, plain
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.log import Entry, LineKind

COLUMNS = "number, at, kind, public, private, extras, author, speaker, detail"
# Most entries have none of these, so they share one column.
_EXTRAS = ("voice", "is_moment", "is_edited", "is_undone", "calls", "revises")

# Nothing that is stored holds itself, so no time is spent on looking for that.
dumped = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def row_of(entry: Entry) -> tuple[object, ...]:
    """The values of COLUMNS, and then the words that a search looks through."""
    wordings = [plain(each) for each in (entry.public, *entry.private.values()) if each]
    searched = dict.fromkeys([entry.speaker, entry.voice, entry.detail, *wordings])
    extras = {name: value for name in _EXTRAS if (value := getattr(entry, name))}
    return (
        entry.number,
        entry.at,
        entry.kind,
        None if entry.public is None else dumped(entry.public),
        dumped(entry.private) if entry.private else None,
        dumped(extras) if extras else None,
        entry.author,
        entry.speaker,
        entry.detail,
        "\n".join(map(folded, searched)),
    )


def entry_from(
    number: int, at: float, kind: LineKind, public: str, private: str, extras: str, *said: Any
) -> Entry:
    try:
        wordings = json.loads(private) if private else {}
        seen = {reader: _phrase(spans) for reader, spans in wordings.items()}
        others: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in (json.loads(extras) if extras else {}).items()
        }
        return Entry(number, at, kind, _phrase(json.loads(public or "null")), seen, *said, **others)
    except (ValueError, TypeError, AttributeError):
        return Entry(number, at, "table", (Span("", "This line is damaged."),))


def _phrase(spans: list[list[Any]] | None) -> Phrase | None:
    return None if spans is None else tuple(Span(*span) for span in spans)
