"""How a typed command is spelt: its words, its quotes, and the many ways to name a card."""

from __future__ import annotations

import re
from typing import NamedTuple

from dirtyaces_tui.engine.public.faces import FACES, RANK_LETTERS, STANDARD, SUIT_SYMBOLS, Face

# The command that passes over a question.
SKIP = "skip"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_WORD = re.compile(rf"(?:{_QUOTED}|,\s+|\S)+")
_LIST_ITEM = re.compile(rf"((?:{_QUOTED}|[^,])*)(?:,|$)")
_MEANINGFUL = ("none", "all", "of", "[]")
_BARE = re.compile(r'[^\s",:=\\!]+')


def _card_names() -> dict[str, Face]:
    names = dict.fromkeys(("joker", "jk", "🃏"), FACES["JOKER"])
    for face in STANDARD:
        assert face.suit is not None
        letter = RANK_LETTERS[face.rank].lower()
        ranks = (letter, "t") if letter == "10" else (letter,)
        for rank in ranks:
            for suit in (face.suit[0], SUIT_SYMBOLS[face.suit]):
                names[rank + suit] = names[suit + rank] = face
        for rank in (*ranks, face.rank):
            for suit in (face.suit, face.suit[:-1]):
                names[f"{rank}of{suit}"] = names[rank + suit] = face
    return names


_CARD_NAMES = _card_names()
_OUTLINE_SUITS = str.maketrans("♡♢♧♤", "♥♦♣♠", " _-\ufe0e\ufe0f")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def face_named(text: str) -> Face | None:
    return _CARD_NAMES.get(text.lower().translate(_OUTLINE_SUITS))


def tokens_of(line: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _WORD.finditer(line):
        start = found.start()
        if len(tokens) > 1 and tokens[-1].text.lower() == "of":
            rank = re.split("[,=]", tokens[-2].text)[-1]
            if face_named(f"{rank}of{found[0].split(',')[0]}"):
                start = tokens[-2].start
                del tokens[-2:]
        tokens.append(Token(line[start : found.end()], start, found.end()))
    return tokens


def is_quoted(word: str) -> bool:
    return re.fullmatch(_QUOTED, word) is not None


def unquoted(word: str) -> str:
    word = word.strip()
    return re.sub(r'\\(["\\])', r"\1", word[1:-1]) if is_quoted(word) else word


def quoted(text: str) -> str:
    if _BARE.fullmatch(text) and text.lower() not in _MEANINGFUL:
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def items_of(word: str) -> list[str]:
    """The parts of a list, still in their quotes."""
    if word.strip().lower() in ("none", '""', "[]"):
        return []
    return [item.strip() for item in _LIST_ITEM.findall(word) if item.strip()]


def split_key(item: str) -> tuple[str, str] | None:
    found = re.fullmatch(rf"({_QUOTED}|[^:=]*)[:=](.*)", item, re.DOTALL)
    return (found[1], found[2]) if found else None


def split_command(line: str) -> tuple[str, str]:
    name, rest, *_ = [*line.strip().removeprefix("/").split(maxsplit=1), "", ""]
    return name.lower().replace("-", "_"), rest
