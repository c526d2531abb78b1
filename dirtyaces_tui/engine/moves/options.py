"""The things that a choice offers, in a fixed order, each with the word that picks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any

from dirtyaces_tui.engine.model.pieces import Card, Pile, Seat
from dirtyaces_tui.engine.public.faces import Face
from dirtyaces_tui.engine.public.phrases import Phrase, Span, plain
from dirtyaces_tui.engine.public.tokens import face_named, unquoted
from dirtyaces_tui.engine.runtime.formatting import label_of, spans_of
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.english import cited, humanised, nearest, series
from dirtyaces_tui.language.types import Type

_FLAG_WORDS = {"true": "yes", "on": "yes", "1": "yes", "false": "no", "off": "no", "0": "no"}
_MOST_LISTED = 14


class Unfit(Exception):
    """What was typed is not an answer to this choice; the message says why."""


_card_order = attrgetter("sort_key")


def _pile_order(pile: Pile) -> tuple[str, int, str, str]:
    return (
        pile.owner.kind.name,
        pile.owner.id,
        pile.field.name,
        str(getattr(pile.key, "id", pile.key)),
    )


def sorter(type: Type) -> Callable[[Iterable[Any]], list[Any]]:
    """Never the order they came in, which could be that of a hidden pile."""
    positions = {member: index for index, member in enumerate(type.members)}
    keys: dict[str, Callable[[Any], Any]] = {
        "card": _card_order,
        "pile": _pile_order,
        "seat": lambda seat: seat.id,
        "thing": lambda thing: thing.id,
        "symbol": lambda name: (positions.get(name, len(positions)), name),
        "flag": lambda flag: not flag,
    }
    key = keys.get(type.kind)

    def in_order(values: Iterable[Any]) -> list[Any]:
        distinct = dict.fromkeys(values)
        distinct.pop(None, None)
        return sorted(distinct, key=key)

    return in_order


class Options:
    def __init__(self, run: Run, values: list[Any], type: Type) -> None:
        self.run = run
        self.values = values
        self.type = type

    def label(self, value: Any) -> Phrase:
        if type(value) is Pile:
            whose = [] if value.owner is self.run.state.table else label_of(self.run, value.owner)
            key = value.key.name if isinstance(value.key, Seat) else value.key or ""
            name = humanised(f" {value.field.name} {key}").rstrip()
            return (*whose, Span("", name if whose else name.lstrip()))
        return tuple(spans_of(self.run, value, self.type))

    @cached_property
    def words(self) -> list[str]:
        """Two options with one name are told apart as `name` and `name@2`."""
        used: Counter[str] = Counter()
        words = []
        for value in self.values:
            word = name = self._name(value)
            while used[_folded(word)]:
                used[_folded(name)] += 1
                word = f"{name}@{used[_folded(name)]}"
            used[_folded(word)] += 1
            words.append(word)
        return words

    def word(self, value: Any) -> str:
        return self.words[self.values.index(value)]

    def _name(self, value: Any) -> str:
        if isinstance(value, Card | Face):
            return value.face.code
        if isinstance(value, Seat):
            name = value.name
        else:
            name = value if isinstance(value, str) else plain(self.label(value))
        return name if _folded(name) else "-"

    @cached_property
    def _spellings(self) -> list[tuple[str, str, Any]]:
        return [
            (_folded(word), _folded(plain(self.label(value))), value)
            for word, value in zip(self.words, self.values, strict=True)
        ]

    def find(self, typed: str, taken: Iterable[Any] = ()) -> Any:
        text = unquoted(typed)
        if self.type.kind == "card":
            return self._find_card(text, list(taken))
        wanted = _folded(text)
        wanted = _FLAG_WORDS.get(wanted, wanted) if self.type.kind == "flag" else wanted
        tests: list[Callable[[str, str], bool]] = [
            lambda word, label: word == wanted,
            lambda word, label: label == wanted,
        ]
        if wanted and self.type.kind != "number":
            tests.append(lambda word, label: word.startswith(wanted) or label.startswith(wanted))
            tests.append(lambda word, label: f" {wanted}" in f" {label}")
        for test in tests:
            found = [value for word, label, value in self._spellings if test(word, label)]
            if len(found) == 1:
                return found[0]
            if found:
                raise Unfit(f"{cited(text)} could be {self._listed(found)}.")
        if match := nearest(wanted, map(_folded, self.words)):
            raise Unfit(f"{cited(text)} is not a choice here. Did you mean {match}?")
        raise Unfit(f"{cited(text)} is not a choice here. Choose {self.listed()}.")

    def _find_card(self, text: str, taken: list[Any]) -> Any:
        name, _, copy = text.partition("@")
        face = face_named(name)
        if face is None:
            raise Unfit(f"{cited(text)} is not a card. Choose {self.listed()}.")
        found = [value for value in self.values if value.face is face]
        if copy:
            found = [value for value in found if self.word(value).endswith(f"@{copy}")]
        if not found:
            raise Unfit(f"{face.code} is not a choice here. Choose {self.listed()}.")
        return next((value for value in found if value not in taken), found[0])

    def listed(self) -> str:
        return self._listed(self.values)

    def _listed(self, values: list[Any]) -> str:
        words = [self.word(value) for value in values[:_MOST_LISTED]]
        more = [f"one of {len(values) - _MOST_LISTED} more"] if values[_MOST_LISTED:] else []
        return series([*words, *more], "or")


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split())
