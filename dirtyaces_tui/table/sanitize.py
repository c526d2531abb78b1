"""What people type is cleaned here, once, on its way in."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.limits import TableLimits
from dirtyaces_tui.unsafe_text import made_safe

UNNAMED = "Guest"
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_BREAKS = re.compile(r"(?<!\s)\s*?[\t\n\v\f\r\x85\u2028\u2029]\s*")
# Emoji and several scripts need these. Every other invisible character goes.
_JOINERS = "\u200c\u200d"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_PILED_MARKS = 4
_LOOK_ALIKES = str.maketrans("аевкмнорстухіјѕαβεηικμνορτυχ01i", "aebkmhopctyxljsabehlkmvoptyxoll")
_RESERVED_NAMES = ("you", "table", "game", "none", "all", "everyone", "spectator", "someone")


def clean(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    if text.isascii() and text.isprintable():
        return text.strip()
    safe = made_safe(_BREAKS.sub(" ", _ESCAPE_SEQUENCE.sub("", text)))
    kept, marks = [], 0
    for letter in unicodedata.normalize("NFC", safe):
        category = unicodedata.category(letter)
        marks = marks + 1 if category in ("Mn", "Me") or letter in _JOINERS else 0
        is_invisible = category == "Cf" and letter not in _JOINERS
        if not is_invisible and marks <= _PILED_MARKS:
            kept.append(" " if category == "Zs" or letter in _BLANK_LETTERS else letter)
    return "".join(kept).strip()


def checked_name(text: str, longest: int) -> str:
    name = " ".join(clean(text).split())
    if not likeness(name):
        raise Refusal("name", "A name needs at least one letter.")
    if len(name) > longest:
        raise Refusal("name", f"A name is at most {longest} characters long.")
    if odd := re.search(r'[:"\\=,@()\[\]：（）]|^[^\w\U0001f000-\U0001faff\u2600-\u27bf]', name):
        raise Refusal("name", f"A name cannot have {odd[0]} there: it could pass for other text.")
    if is_code_shaped(name):
        raise Refusal("name", "That has the shape of a table's code. Use fewer hyphens.")
    if likeness(name) in map(likeness, _RESERVED_NAMES):
        raise Refusal("name", f'"{name}" would be confusing as a name.')
    return name


def checked_title(text: str, limits: TableLimits) -> str:
    if len(text) > limits.title_length:
        raise Refusal("limit", f"A title is at most {limits.title_length} characters long.")
    return text


def offered_name(login: str, longest: int) -> str:
    """As much of an ssh user name as makes a good name."""
    words = re.sub(r'[:"\\=,@()\[\]：（）]', " ", clean(login))
    try:
        return checked_name(re.sub(r"^[\s!-/;-@^`{-~·•]+", "", words)[:longest], longest)
    except Refusal:
        return UNNAMED


def likeness(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_LOOK_ALIKES)
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LNS")


def unlike(name: str, taken: Iterable[str]) -> str:
    used = set(map(likeness, taken))
    candidates = (name if number == 1 else f"{name}{number}" for number in range(1, len(used) + 2))
    return next(each for each in candidates if likeness(each) not in used)
