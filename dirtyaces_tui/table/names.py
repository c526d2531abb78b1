"""What may be a name, and which names a reader could take for each other."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.sanitize import clean

UNNAMED = "Guest"
# A character's name has room for a title, which a person's does not need.
LONGEST_VOICE = 60
_PUNCTUATION = r'[:"“”„\\=,@()\[\]：（）]'
_ODD_START = r"^[^\w\U0001f000-\U0001faff\u2600-\u27bf]"
_LOOK_ALIKES = str.maketrans("аевкмнорстухіјѕαβεηικμνορτυχ0", "aebkmhopctyxijsabehikmvoptyxo")
# Each is one upright stroke. Their other cases, i and L, are not.
_STROKES = "Il1|ІΙӀ"
_RESERVED = ("you", "table", "game", "none", "all", "everyone", "spectator", "someone")


def checked_name(text: str, longest: int) -> str:
    name = " ".join(clean(text).split())
    if not _shapes(name):
        raise Refusal("name", "A name needs at least one letter.")
    if len(name) > longest:
        raise Refusal("name", f"A name is at most {longest} characters long.")
    if odd := re.search(f"{_PUNCTUATION}|{_ODD_START}", name):
        raise Refusal("name", f"A name cannot have {odd[0]} there: it could pass for other text.")
    if is_code_shaped(name):
        raise Refusal("name", "That has the shape of a table's code. Use fewer hyphens.")
    if is_like_any(name, _RESERVED):
        raise Refusal("name", f'"{name}" would be confusing as a name.')
    return name


def offered_name(login: str, longest: int) -> str:
    """As much of an ssh user name as makes a good name."""
    words = re.sub(_PUNCTUATION, " ", clean(login))
    try:
        return checked_name(re.sub(r"^[\s!-/;-@^`{-~·•]+", "", words)[:longest], longest)
    except Refusal:
        return UNNAMED


def are_alike(one: str, other: str) -> bool:
    ones, others = _shapes(one), _shapes(other)
    return len(ones) == len(others) and all(a & b for a, b in zip(ones, others, strict=True))


def is_like_any(name: str, others: Iterable[str]) -> bool:
    return any(are_alike(name, other) for other in others)


def unlike(name: str, taken: Iterable[str]) -> str:
    """The name itself if it can be told from those taken, and otherwise with a number."""
    used = list(taken)
    numbered = (f"{name}{number}" for number in range(2, len(used) + 2))
    return next(each for each in (name, *numbered) if not is_like_any(each, used))


def _shapes(name: str) -> list[set[str]]:
    """For each letter that can be seen, what it could be read as."""
    shapes = []
    for letter in unicodedata.normalize("NFKC", name):
        for plain in folded(letter).translate(_LOOK_ALIKES):
            is_accent = "\u0300" <= plain <= "\u036f"
            if unicodedata.category(plain)[0] in "LMNS" and not is_accent:
                shapes.append({plain, "|"} if letter in _STROKES else {plain})
    return shapes
