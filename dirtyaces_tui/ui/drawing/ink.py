"""Rows of styled text, measured in terminal cells. Text is never parsed, so it is never markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from dirtyaces_tui.engine.faces import FACES, SUIT_SYMBOLS
from dirtyaces_tui.engine.phrases import Phrase

# What a click on it means: a kind of thing, and which.
Target = tuple[str, ...]
_WORD = re.compile(r" +|[^ ]+")
_SUIT_SIGN = re.compile("((?:10|[2-9JQKA])?[♥♦♣♠])")
_SUITS_BY_SIGN = {sign: suit for suit, sign in SUIT_SYMBOLS.items()}


class Ink(NamedTuple):
    """`style` is names from the look's palette, with spaces between. Later ones win."""

    text: str
    style: str = ""
    target: Target = ()


Row = tuple[Ink, ...]
SPACE = Ink(" ")


# Measuring is the most frequent thing that drawing does, and with these it never leaves C.
_cells_in = lru_cache(maxsize=8192)(cell_len)
_text_of = itemgetter(0)


# Making an Ink costs several times more than finding it, and most are made for every frame.
@lru_cache(maxsize=4096)
def say(text: str, style: str = "", target: Target = ()) -> Row:
    return (Ink(text, style, target),) if text else ()


@lru_cache(maxsize=512)
def gap(width: int, style: str = "") -> Row:
    return say(" " * width, style)


def width_of(row: Row) -> int:
    return sum(map(_cells_in, map(_text_of, row)))


def phrase(spans: Phrase, style: str = "") -> Row:
    """What the rules said, with cards and suits in their colours."""
    inks: list[Ink] = []
    for kind, text in spans:
        if kind == "card":
            inks.append(Ink(FACES[text].symbol, f"{style} bold {FACES[text].suit or 'joker'}"))
        elif kind == "suit":
            inks += [Ink(SUIT_SYMBOLS[text], f"{style} {text} sign"), Ink(text, f"{style} {text}")]
        elif kind == "back":
            inks.append(Ink("▒▒", f"{style} back"))
        elif kind == "name":
            inks.append(Ink(text, f"{style} bold"))
        elif text.isascii():
            inks.append(Ink(text, style))
        else:
            for index, part in enumerate(_SUIT_SIGN.split(text)):
                inks += say(part, f"{style} {_SUITS_BY_SIGN[part[-1]]}" if index % 2 else style)
    return tuple(inks)


def styled(row: Row, under: str = "", over: str = "", target: Target = ()) -> Row:
    return tuple([_restyled(ink, under, over, target) for ink in row])


@lru_cache(maxsize=8192)
def _restyled(ink: Ink, under: str, over: str, target: Target) -> Ink:
    return Ink(ink.text, f"{under} {ink.style} {over}", ink.target or target)


def joined(rows: Iterable[Row], between: Row = (SPACE,)) -> Row:
    whole: Row = ()
    for row in rows:
        if row:
            whole += between + row if whole else row
    return whole


def cropped(row: Row, width: int) -> Row:
    """With an ellipsis if anything is lost."""
    if width_of(row) <= width:
        return row
    kept, room = [], width - 1
    for ink in row:
        if room <= 0 or cell_len(ink.text) > room:
            text = set_cell_size(ink.text, max(0, room)).rstrip()
            kept.append(ink._replace(text=text + "…" * (width > 0)))
            break
        kept.append(ink)
        room -= cell_len(ink.text)
    return tuple(kept)


def fitted(row: Row, width: int, filler: str = "") -> Row:
    if (room := width - width_of(row)) < 0:
        row = cropped(row, width)
        room = width - width_of(row)
    return row + gap(room, filler) if room else row


def trimmed(row: Row) -> Row:
    """Without the unstyled blanks at its end."""
    while row and not row[-1].text.strip() and not row[-1].style.strip():
        row = row[:-1]
    return row


def centred(row: Row, width: int) -> Row:
    row = cropped(row, width)
    return fitted(gap((width - width_of(row)) // 2) + row, width)


def apart(left: Row, right: Row, width: int, filler: str = " ", style: str = "") -> Row:
    """The right keeps its place, and the left gives way."""
    right = cropped(right, width)
    room = width - width_of(right)
    left = cropped(left, room - bool(right)) if room > 1 else ()
    return left + say(filler * (room - width_of(left)), style) + right


def wrapped(row: Row, width: int, most: int = 10_000) -> list[Row]:
    if width_of(row) <= width:
        return [row]
    width = max(2, width)
    rows: list[list[Ink]] = [[]]
    used = 0
    for word in _words(row):
        size = width_of(word)
        if word[0].text[0] == " ":
            if 0 < used < width:
                rows[-1] += word
                used += size
            continue
        if used and used + size > width and (size <= width or used > width - 2):
            rows.append([])
            used = 0
        for ink in word:
            while (cells := cell_len(ink.text)) > width - used:
                head = set_cell_size(ink.text, width - used) if ink.text.isascii() else ""
                head = head or (chop_cells(ink.text, width - used)[0] if width - used > 1 else "")
                rows[-1].append(ink._replace(text=head))
                ink, used = ink._replace(text=ink.text[len(head) :]), 0
                rows.append([])
            rows[-1].append(ink)
            used += cells
        if len(rows) > most:
            break
    done = [_merged(each) for each in rows if each]
    if len(done) > most:
        done[most - 1 :] = [cropped(done[most - 1] + say(" …"), width)]
    return done or [()]


def flowed(items: Iterable[Row], width: int, between: Row = (SPACE,)) -> list[Row]:
    """Like words in a paragraph, but no item is ever split."""
    rows: list[Row] = []
    for item in items:
        if rows and width_of(rows[-1] + between + item) <= width:
            rows[-1] += between + item
        else:
            rows.append(cropped(item, width))
    return rows


def beside(columns: Sequence[tuple[Sequence[Row], int]], height: int) -> list[Row]:
    """Each column is its rows and its width."""
    return [
        tuple(
            [
                ink
                for rows, width in columns
                for ink in fitted(rows[y] if y < len(rows) else (), width)
            ]
        )
        for y in range(height)
    ]


def padded(rows: Sequence[Row], height: int) -> list[Row]:
    return [*rows[:height], *[()] * (height - len(rows))]


def _words(row: Row) -> list[Row]:
    """A word may run across several inks, as a card and the full stop after it do."""
    words: list[Row] = []
    was_word = False
    for ink in row:
        for part in _WORD.findall(ink.text):
            is_word = part[0] != " "
            piece = ink._replace(text=part)
            if is_word and was_word:
                words[-1] += (piece,)
            else:
                words.append((piece,))
            was_word = is_word
    return words


def _merged(inks: list[Ink]) -> Row:
    while inks and not inks[-1].text.strip():
        inks.pop()
    row: list[Ink] = []
    for ink in inks:
        if row and row[-1][1:] == ink[1:]:
            row[-1] = ink._replace(text=row[-1].text + ink.text)
        else:
            row.append(ink)
    return tuple(row)
