"""Reading the log as one person: paging back, searching, and exporting."""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Collection
from datetime import UTC, datetime
from itertools import takewhile

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.log import REVISIONS, SPOKEN, Entry, Line, Reader, lead_in

# The store has one thread, so a long read is cut up to let other tables' moves through.
_SLICE = 500
_SEARCH_SLICE = 5_000
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#|~&$=+!]|(?<=\w):(?=//)|(?<=[wW]{3})\.|@")


async def entries_within(table: Table, numbers: range) -> list[Entry]:
    recent = table.recent
    if recent and numbers.start >= recent[0].number:
        latest = takewhile(lambda entry: entry.number >= numbers.start, reversed(recent))
        return [entry for entry in latest if entry.number in numbers][::-1]
    return await table.store.entries(table.record.id, numbers) if numbers else []


def last_number(table: Table) -> int:
    """Of what is stored. The record's own count runs ahead while a change is being made."""
    return table.recent[-1].number if table.recent else 0


async def news(table: Table, reader: Reader, numbers: range) -> list[Line]:
    """Each of these lines that changed earlier ones comes with those, as they now read."""
    found = []
    for entry in await entries_within(table, numbers):
        if (line := entry.line_for(reader)) and entry.revises:
            earlier = await entries_within(table, range(min(entry.revises), max(entry.revises) + 1))
            revised = shown([each for each in earlier if each.number in entry.revises], reader)
            line = line._replace(revised=tuple(revised))
        found += [line] if line else []
    return found


async def latest(table: Table, kinds: Collection[str], before: int) -> Entry | None:
    """The last of those kinds that still stands."""
    while before > 1:
        numbers = range(max(1, before - _SEARCH_SLICE), before)
        for entry in reversed(await table.store.entries(table.record.id, numbers, "", kinds)):
            if not entry.is_undone:
                return entry
        before = numbers.start
    return None


async def lines_before(table: Table, reader: Reader, before: int, count: int) -> list[Line]:
    found: list[Line] = []
    before = min(before, last_number(table) + 1)
    reach = count
    while before > 1 and len(found) < count:
        numbers = range(max(1, before - reach), before)
        found = shown(await entries_within(table, numbers), reader) + found
        # Any number of other people's whispers may lie in between.
        before, reach = numbers.start, _SLICE
    return found[-count:]


async def search(
    table: Table, reader: Reader, words: str, count: int, kinds: Collection[str] = ()
) -> list[Line]:
    """The latest lines that hold the words, in this reader's wording."""
    found: list[Line] = []
    wanted, before = folded(words), last_number(table) + 1
    while before > 1 and len(found) < count:
        numbers = range(max(1, before - _SEARCH_SLICE), before)
        lines = shown(await table.store.entries(table.record.id, numbers, words, kinds), reader)
        found = [each for each in lines if wanted in _searchable(each)] + found
        before = numbers.start
    return found[-count:]


async def markdown(table: Table, reader: Reader) -> AsyncIterator[str]:
    record, last, day = table.record, last_number(table), ""
    member = record.member(reader.person)
    seen_by = f", as {escaped(member.name)} saw it" if member else ""
    yield f"# {escaped(record.title)}\n\nA game of {escaped(table.rules.game.title)}{seen_by}.\n"
    for start in range(1, last + 1, _SLICE):
        pieces = []
        numbers = range(start, min(last + 1, start + _SLICE))
        for line in shown(await entries_within(table, numbers), reader):
            if (today := f"{datetime.fromtimestamp(line.at, UTC):%Y-%m-%d}") != day:
                day = today
                pieces.append(f"\n## {day}\n")
            pieces.append(f"\n{_as_markdown(line)}\n")
        yield "".join(pieces)


def shown(entries: list[Entry], reader: Reader) -> list[Line]:
    lines = (entry.line_for(reader) for entry in entries if entry.kind not in REVISIONS)
    return [line for line in lines if line]


def escaped(text: str) -> str:
    return _MARKDOWN.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _searchable(line: Line) -> str:
    return "\n".join(map(folded, (line.speaker, line.voice, line.detail, plain(line.text))))


def _as_markdown(line: Line) -> str:
    text = escaped(plain(line.text))
    if line.kind == "scene":
        return f"### {text}"
    if line.kind in SPOKEN:
        return f"**{escaped(lead_in(line))}** {text}"
    # The dot keeps a line that begins like a list from becoming one.
    return f"> · {text}"
