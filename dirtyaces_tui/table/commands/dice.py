"""Dice that anyone rolls in the open, outside the rules."""

from __future__ import annotations

import re
import secrets
from typing import NamedTuple

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import Span
from dirtyaces_tui.table.commands.registry import turn_command
from dirtyaces_tui.table.live.moves import check_in_play
from dirtyaces_tui.table.visitor import Turn

MOST_DICE = 100
MOST_SIDES = 1_000
MOST_ADDED = 1_000_000
MOST_TERMS = 20
LONGEST_REASON = 200

# Each is one character for one, so that the words after the dice can be kept as they were typed.
_AS_PLAIN = str.maketrans("＋－−–ｄＤD％", "+---ddd%")
_TERM = re.compile(r" *(?P<sign>[+-]?) *(?:(?P<count>\d*) *d *(?P<sides>\d+|%)|(?P<added>\d+))")
# More arithmetic, or a notation that is not known here. To take it for words would mislead.
_UNREAD = re.compile(r"[A-Za-z!%-]|[.,]\d| *[+*×/<>=]| *-$| *\d* *d\d| +(?:x|k[hl]?|d[hl]) ?\d+\b")
_HOW = "Write dice like /roll 2d6+1, /roll d20 or /roll d8 + d6 - 2 to climb the wall"


class _Term(NamedTuple):
    sign: int
    number: int
    # None for a number that is only added.
    sides: int | None


@turn_command("/roll DICE [WORDS]", "Roll dice for all to see, as in /roll 2d6+1 to climb.", "Play")
async def roll(turn: Turn, rest: str) -> None:
    """The table's seed is left alone, so a roll changes no deal and no /undo brings it round."""
    check_in_play(turn.table)
    terms, reason = _read(rest)
    asked, shown, total = "", "", 0
    for sign, number, sides in terms:
        results = [secrets.randbelow(sides) + 1 for _ in range(number)] if sides else [number]
        joint = "-" if sign < 0 else "+"
        asked += f"{joint}{number}d{sides}" if sides else f"{joint}{number}"
        shown += f" {joint} " + " ".join(f"[{each}]" if sides else str(each) for each in results)
        total += sign * sum(results)
    said = f" rolls {asked.removeprefix('+')}: {shown.removeprefix(' +').strip()} = {total}"
    # Last, and with no brackets, so that nothing in it can be taken for a die.
    said += f" · “{reason.translate(str.maketrans('[]“”', '()‘’'))}”" if reason else ""
    line = (Span("name", turn.name), Span("", said))
    turn.change.add("roll", line, author=turn.member.person, speaker=turn.name)


def is_dice(typed: str) -> bool:
    found = _TERM.match(typed.translate(_AS_PLAIN))
    return bool(found and found["sides"])


def _read(typed: str) -> tuple[list[_Term], str]:
    """The dice and numbers to add up, and the words after them."""
    plain, terms, end = typed.translate(_AS_PLAIN), list[_Term](), 0
    while (found := _TERM.match(plain, end)) and (found["sign"] or not terms):
        if len(terms) == MOST_TERMS:
            raise Refusal("limit", f"A roll adds up at most {MOST_TERMS} parts.")
        terms.append(_term(found))
        end = found.end()
    dice = [term.number for term in terms if term.sides]
    if not dice or _UNREAD.match(plain, end):
        raise Refusal("command", _HOW)
    if min(dice) < 1 or sum(dice) > MOST_DICE:
        raise Refusal("limit", f"A roll has from 1 to {MOST_DICE} dice.")
    reason = re.sub(r"^[ ,.:;#–—-]*", "", " ".join(typed[end:].split()))
    if len(reason) > LONGEST_REASON:
        raise Refusal("limit", f"The words after a roll are at most {LONGEST_REASON} characters.")
    return terms, reason


def _term(found: re.Match[str]) -> _Term:
    sign = -1 if found["sign"] == "-" else 1
    if found["added"]:
        if _number(found["added"]) > MOST_ADDED:
            raise Refusal("limit", f"A number in a roll is at most {MOST_ADDED:,}.")
        return _Term(sign, _number(found["added"]), None)
    sides = 100 if found["sides"] == "%" else _number(found["sides"])
    if not 2 <= sides <= MOST_SIDES:
        raise Refusal("limit", f"A die has from 2 to {MOST_SIDES:,} sides.")
    return _Term(sign, _number(found["count"] or "1"), sides)


def _number(digits: str) -> int:
    """One that is too long to be worth reading counts as past every limit."""
    return int(digits) if len(digits) < 20 else MOST_ADDED + 1
