"""One evaluation of the rules: who is reading, what it may spend, and what it has changed.

Formulas run in one of three ways. Effects see everything. A form or a panel has a `reader`, and is
handed backs in place of the cards which that seat cannot see. A `let` or a `tell` among effects
sees everything but is `traced`, to learn afterwards who could have worked it out (knowledge.py).

A run that only reads may have a `memory`. Whenever a secret is tested it notes which other readers
would have fared `alike`, and what it works out then holds for all of them, until one of the
`sources` that it read has changed (memory.py).
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from dirtyaces_tui.engine.model.pieces import (
    EVERYONE,
    NOBODY,
    Back,
    Card,
    Hidden,
    Pile,
    Thing,
    cards_in,
    size_of,
)
from dirtyaces_tui.engine.model.state import Frame, Queued, State
from dirtyaces_tui.engine.public.errors import Fault
from dirtyaces_tui.language import limits
from dirtyaces_tui.language.rulebook import ABSENT, Field, Routine
from dirtyaces_tui.language.source import Place

if TYPE_CHECKING:
    from dirtyaces_tui.engine.operations.tell import Telling
    from dirtyaces_tui.engine.program import Program
    from dirtyaces_tui.engine.runtime.view_cache import Memory

Evaluate = Callable[["Run", Frame], Any]
Value = TypeVar("Value")
_STEPS_A_FAULT = 200
_FAULTS_KEPT = 20
NO_CARDS: frozenset[Card] = frozenset()


class Run:
    __slots__ = (
        *("advice", "depth", "faults", "fuel", "old_fields", "old_piles", "peeked", "program"),
        *("queued", "reader", "rules_apply", "seen", "state", "told", "traced", "traced_readers"),
        *("alike", "keeps_secrets", "memory", "oracle", "sources", "survived", "trail"),
    )

    def __init__(self, program: Program, state: State, reader: int = NOBODY) -> None:
        self.program = program
        self.state = state
        self.reader = reader
        self.memory: Memory | None = None
        self.alike = EVERYONE
        self.sources = 0
        self.fuel = limits.STEPS
        self.depth = 0
        self.peeked = NO_CARDS
        self.traced: list[Card] | None = None
        self.traced_readers = EVERYONE
        # With nothing told and nobody asked, it need not be followed who knows what.
        self.keeps_secrets = True
        # Who has seen each card during this move, beside those who see where it lies.
        self.seen: dict[Card, int] = {}
        self.told: list[Telling] | None = None
        self.queued: list[Queued] = []
        # Warnings, hints or scores, when a form is asked for them.
        self.advice: list[Any] | None = None
        self.rules_apply = True
        # Each routine that ran, with how long the queue was then.
        self.trail: dict[Routine, int] = {}
        # Those that were survived, because a screen must be drawn whatever the rules say.
        self.faults: list[Fault] = []
        self.survived = 0
        # The audit for leaks stands between the rules and what `peek` and `can` find out.
        self.oracle: Callable[[Callable[[], Any]], Any] | None = None
        self.old_fields: list[tuple[dict[str, Any], str, Any]] = []
        self.old_piles: dict[Pile, list[Card]] = {}

    def spend(self, steps: int, place: Place) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            raise Fault(
                place,
                f"The rules took more than {limits.STEPS:,} steps, and were stopped here.",
                "Look for a step, rule or formula that keeps setting itself off.",
            )

    def descend(self, place: Place, steps: int = 0) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            self.spend(0, place)
        if self.depth >= limits.DEPTH:
            raise Fault(
                place,
                f"Steps and formulas are calling each other more than {limits.DEPTH} deep.",
                "Give it an `if` that stops it. A step can also go on with `then`, not `do`.",
            )
        self.depth += 1

    def cards_in(self, value: Any, place: Place) -> list[Card]:
        if isinstance(value, (list, dict)):
            self.spend(size_of(value) // 4, place)
        return cards_in(value)

    def survive(self, fault: Fault) -> None:
        self.fuel -= _STEPS_A_FAULT
        self.survived += 1
        if len(self.faults) < _FAULTS_KEPT:
            self.faults.append(fault)

    def put(self, fields: dict[str, Any], name: str, value: Any) -> None:
        self.old_fields.append((fields, name, fields[name]))
        fields[name] = value

    def arrange(self, pile: Pile, cards: list[Card]) -> None:
        self.old_piles.setdefault(pile, pile.cards)
        pile.cards = cards

    def roll_back(self) -> None:
        for fields, name, value in reversed(self.old_fields):
            fields[name] = value
        for pile, cards in self.old_piles.items():
            pile.cards = cards
            for card in cards:
                card.pile = pile

    def recall(self, key: Hashable, evaluate: Callable[[Run, Frame], Value], frame: Frame) -> Value:
        """Evaluates, unless that has been done for a reader who sees the same of it."""
        memory, reader = self.memory, self.reader
        if memory is None or self.peeked or not reader:
            return evaluate(self, frame)
        value: Value
        for alike, sources, since, value in memory.get(key, ()):
            if alike & reader and not sources & since.changed:
                self.alike &= alike
                self.sources |= sources
                return value
        alike, sources, survived = self.alike, self.sources, self.survived
        self.alike, self.sources = EVERYONE, 0
        try:
            value = evaluate(self, frame)
            if survived == self.survived and not (self.peeked or _holds_backs(value)):
                memory.keep(key, self.alike, self.sources, value)
            return value
        finally:
            self.alike &= alike
            self.sources |= sources

    def unseen(self, evaluate: Evaluate, frame: Frame) -> Any:
        """Evaluates with everything in sight, leaving no trace."""
        reader, traced = self.reader, self.traced
        self.reader, self.traced = NOBODY, None
        try:
            return evaluate(self, frame)
        finally:
            self.reader, self.traced = reader, traced

    def field_readers(self, field: Field, owner: Thing) -> int:
        if field.seen_by is ABSENT:
            return NOBODY if field.is_pile else EVERYONE
        try:
            return self.recall((field, owner), _watchers, {"it": owner, "field": field})
        except Fault as fault:
            self.survive(fault)
            return NOBODY

    def pile_readers(self, pile: Pile) -> int:
        readers = pile.readers
        return self.field_readers(pile.field, pile.owner) if readers is None else readers

    def card_readers(self, card: Card) -> int:
        """Those who see it now, or have during this move."""
        return self.pile_readers(card.pile) | self.seen.get(card, NOBODY)

    def sees(self, card: Card) -> bool:
        self.sources |= self.program.bits.of_pile(card.pile)
        return self.is_among(self.pile_readers(card.pile)) or card in self.peeked

    def is_among(self, readers: int) -> bool:
        found = bool(readers & self.reader)
        self.alike &= readers if found else ~readers
        return found

    def reads(self, readers: int) -> None:
        """Notes that something which only these may see is being read."""
        if self.reader and not self.is_among(readers):
            raise Hidden
        if self.traced is not None:
            self.traced_readers &= readers

    def veiled(self, value: Any) -> Any:
        """The value as the reader holds it: with a back for each card out of sight."""
        kind = type(value)
        if kind is Card:
            return value if self.sees(value) else Back(self.sees)
        if kind is list:
            self.fuel -= len(value) // 4
            return [self.veiled(item) for item in value]
        if kind is dict:
            return {key: self.veiled(item) for key, item in value.items()}
        return value

    def visible(self, pile: Pile) -> list[Any]:
        if not self.reader or not pile.cards:
            return pile.cards
        if self.is_among(pile.readers or self.pile_readers(pile)):
            return pile.cards
        self.fuel -= len(pile.cards)
        sees, peeked = self.sees, self.peeked
        return [card if card in peeked else Back(sees) for card in pile.cards]


def _watchers(run: Run, frame: Frame) -> int:
    return int(run.unseen(run.program.watchers[frame["field"]], frame))


def _holds_backs(value: Any) -> bool:
    """A back belongs to the run that made it."""
    if isinstance(value, (list, dict)):
        return any(map(_holds_backs, value.values() if isinstance(value, dict) else value))
    return type(value) is Back
