"""Poker hands: what up to five cards are worth, and which five of many are best.

A joker stands for any of the 52 faces, even one already held, just as a card from a second deck
could. So a joker in a flush is always an Ace, and may double a held Ace. Flushes are compared card
by card from the top, and a pair inside one counts for nothing extra.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Generic, NamedTuple, Protocol, TypeVar

import attrs

from dirtyaces_tui.engine.public.faces import JOKER, STANDARD, Face
from dirtyaces_tui.language.vocabulary import POKER_KINDS, SUITS

HAND_SIZE = 5

_ACE = 14
# Best first. The Ace is low only in the last, so no run wraps.
_RUNS = (
    *(tuple(range(top, top - HAND_SIZE, -1)) for top in range(_ACE, 5, -1)),
    (5, 4, 3, 2, _ACE),
)
_SUITS_BEST_FIRST = ("spades", "hearts", "diamonds", "clubs")
# Keyed on `order` because hashing a Face is a Python call. Lower is preferred; jokers come last.
_PREFERENCE = {
    face.order: (_ACE - face.value) * len(SUITS) + _SUITS_BEST_FIRST.index(face.suit)
    for face in STANDARD
    if face.suit
} | {JOKER.order: len(STANDARD)}


class HasFace(Protocol):
    @property
    def face(self) -> Face: ...


CardT = TypeVar("CardT", bound=HasFace)


@attrs.frozen
class Hand(Generic[CardT]):
    """What zero to five cards are worth.

    `kind` is one of POKER_KINDS. `strength` is under 10**8: greater beats lesser, suits never
    count, kickers break ties and a missing kicker loses.

    `cards` make the combination, without kickers, in the order that `best_poker` describes.

    `suits` are the suits on those cards, in the order of SUITS. A joker adds every suit it could
    stand for in the same hand: the flush's own in a flush or straight flush, and all four in
    anything else, since it may duplicate a held card. A joker is never a kicker.
    """

    kind: str
    strength: int
    cards: tuple[CardT, ...]
    suits: tuple[str, ...]


def poker(cards: Sequence[CardT]) -> Hand[CardT]:
    """The best hand that these cards make together. More than five is a ValueError."""
    if len(cards) > HAND_SIZE:
        raise ValueError(f"a poker hand has at most {HAND_SIZE} cards, not {len(cards)}")
    ordered = sorted(cards, key=_preference)
    faces = [card.face for card in ordered]
    held = {face.suit for face in faces}
    held.discard(None)
    choice = _choose_by_shape(tuple([face.value for face in faces]), len(held) == 1)
    if len(choice.combination) < len(faces):
        held = {faces[place].suit for place in choice.combination}
    if faces and faces[-1] is JOKER and choice.kind not in ("flush", "straight_flush"):
        suits: tuple[str, ...] = SUITS
    else:
        suits = tuple([suit for suit in SUITS if suit in held])
    combination = tuple([ordered[place] for place in choice.combination])
    return Hand(choice.kind, choice.strength, combination, suits)


def best_poker(cards: Sequence[CardT]) -> tuple[CardT, ...]:
    """The strongest five of any number of cards, or all of them if there are fewer.

    Of equally strong fives it takes the one with the highest natural card, by rank (an Ace is
    high here even in a low straight) and then spades, hearts, diamonds, clubs. The next highest
    natural card decides after that, and so on, with jokers lowest.

    The combination comes first and then the kickers, each high to low, as a hand is read out: a
    full house has its three before its two, a low Ace is last, and a joker sits in the place of
    the card it stands for, after any natural cards of that rank.
    """
    ordered = sorted(cards, key=_preference)
    faces = [card.face for card in ordered]
    choice = _Pool([face.value for face in faces], [face.suit for face in faces]).choose()
    return tuple([ordered[place] for place in choice.combination + choice.kickers])


def _preference(card: HasFace) -> int:
    return _PREFERENCE[card.face.order]


class _Choice(NamedTuple):
    """A hand, given as places in a list of cards sorted by preference."""

    kind: str
    strength: int
    combination: tuple[int, ...]
    kickers: tuple[int, ...]


@cache
def _choose_by_shape(values: tuple[int, ...], one_suit: bool) -> _Choice:
    """Millions of hands share about 23,000 shapes, which is what bounds this cache."""
    suits = [0] * len(values) if one_suit else range(len(values))
    return _Pool(values, suits).choose()


# The natural cards of each value, as places, preferred first.
_ByValue = dict[int, list[int]]


class _Pool:
    """Cards sorted by preference, so that of two places the lower is always the one to take."""

    def __init__(self, values: Sequence[int], suits: Sequence[Hashable]) -> None:
        self.values = values
        self.jokers: list[int] = []
        self.by_value: _ByValue = {}
        by_suit: dict[Hashable, list[int]] = {}
        for place, (value, suit) in enumerate(zip(values, suits, strict=True)):
            if value == JOKER.value:
                self.jokers.append(place)
            else:
                self.by_value.setdefault(value, []).append(place)
                by_suit.setdefault(suit, []).append(place)
        self.long_suits = [
            places for places in by_suit.values() if len(places) + len(self.jokers) >= HAND_SIZE
        ]

    def choose(self) -> _Choice:
        # Each builder may be greedy because it runs only when no better kind can be made.
        return (
            self._groups("five_of_a_kind", 5)
            or _best(self._straight_flushes())
            or self._groups("four_of_a_kind", 4)
            or self._groups("full_house", 3, 2)
            or _best(self._flushes())
            or self._run("straight", self.by_value)
            or self._groups("three_of_a_kind", 3)
            or self._groups("two_pair", 2, 2)
            or self._groups("one_pair", 2)
            or self._groups("high_card", 1)
            or self._finish("no_cards", [], [])
        )

    def _groups(self, kind: str, *sizes: int) -> _Choice | None:
        """The highest group of each size, each of a different value."""
        jokers = self.jokers
        places: list[int] = []
        values: list[int] = []
        for size in sizes:
            # Aces are tried even when none is held, since jokers alone can make the group.
            for value in (_ACE, *self.by_value):
                naturals = self.by_value.get(value, [])
                if len(naturals) + len(jokers) >= size and value not in values:
                    break
            else:
                return None
            missing = max(0, size - len(naturals))
            places += naturals[:size] + jokers[:missing]
            values += [value] * size
            jokers = jokers[missing:]
        return self._finish(kind, places, values)

    def _run(self, kind: str, by_value: _ByValue) -> _Choice | None:
        for run in _RUNS:
            if len(by_value.keys() & run) + len(self.jokers) >= HAND_SIZE:
                jokers = iter(self.jokers)
                places = [
                    by_value[value][0] if value in by_value else next(jokers) for value in run
                ]
                return self._finish(kind, places, run)
        return None

    def _straight_flushes(self) -> Iterator[_Choice]:
        for places in self.long_suits:
            by_value: _ByValue = {}
            for place in places:
                by_value.setdefault(self.values[place], []).append(place)
            if choice := self._run("straight_flush", by_value):
                yield choice

    def _flushes(self) -> Iterator[_Choice]:
        for naturals in self.long_suits:
            aces = [place for place in naturals if self.values[place] == _ACE]
            places = (aces + self.jokers + naturals[len(aces) :])[:HAND_SIZE]
            yield self._finish("flush", places, [self.values[place] or _ACE for place in places])

    def _finish(self, kind: str, places: Sequence[int], values: Sequence[int]) -> _Choice:
        """Add kickers and score it. A spare joker would have made a better kind: none is left."""
        spare = (place for place in range(len(self.values)) if place not in places)
        kickers = tuple(islice(spare, HAND_SIZE - len(places)))
        digits = [*values, *(self.values[place] for place in kickers)]
        strength = POKER_KINDS.index(kind)
        # One digit a card, and 0 for a missing one so that it loses to any kicker.
        for digit in digits + [0] * (HAND_SIZE - len(digits)):
            strength = strength * (_ACE + 1) + digit
        return _Choice(kind, strength, tuple(places), kickers)


def _best(choices: Iterator[_Choice]) -> _Choice | None:
    return min(
        choices, key=lambda choice: (-choice.strength, sorted(choice.combination)), default=None
    )
