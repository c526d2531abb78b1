"""What one look at a game takes over from the look before: all that has not changed between.

Each thing that can be read has a bit, and whatever is cached has the bits of all that it read.
A value is never changed in place (pieces.py), so what has changed is found by comparing references,
whatever changed it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from itertools import chain, compress
from operator import attrgetter, is_not
from typing import Any

from dirtyaces_tui.engine.model.pieces import Pile, Readers
from dirtyaces_tui.engine.model.state import State

# A set of the things that can be read, with one bit for each.
Sources = int
# Things that share a bit are only worked out again more often than they need be.
OWNERS_TOLD_APART = 8
_NAMES_TOLD_APART = 256
_MOST_KEPT = 2_000
_LOOKS_KEPT = 50
# Beside the fields. No field can have these names.
QUESTIONS = "the questions"
EVERY = "every {}"
ANY_CHANGE = -1
_cards_of = attrgetter("cards")


class Bits(dict[str, tuple[Sources, ...]]):
    """For each name that can be read, a bit for each owner."""

    def __missing__(self, name: str) -> tuple[Sources, ...]:
        first = len(self) % _NAMES_TOLD_APART * OWNERS_TOLD_APART
        return self.setdefault(name, tuple(1 << first + each for each in range(OWNERS_TOLD_APART)))

    def of(self, name: str, owner: int = 0) -> Sources:
        return self[name][owner % OWNERS_TOLD_APART]

    def of_pile(self, pile: Pile) -> Sources:
        return self[pile.field.name][pile.owner.id % OWNERS_TOLD_APART]


class Since:
    """The bits of all that has changed since one look."""

    __slots__ = ("changed",)

    def __init__(self) -> None:
        self.changed = 0


class ViewCache(dict[Hashable, list[tuple[Readers, Sources, Since, Any]]]):
    """For each formula and its arguments: whom a value holds for, what it read, when, and it."""

    def __init__(self) -> None:
        self.now = Since()
        self._looks = deque([self.now])

    def keep(self, key: Hashable, alike: Readers, sources: Sources, value: Any) -> None:
        if len(self) >= _MOST_KEPT:
            self.clear()
        known = self[key] = [each for each in self.get(key, ()) if not each[1] & each[2].changed]
        known.append((alike, sources, self.now, value))

    def note(self, changed: Sources) -> None:
        for look in self._looks:
            look.changed |= changed
        self.now = Since()
        self._looks.append(self.now)
        if len(self._looks) > _LOOKS_KEPT:
            self._looks.popleft().changed = ANY_CHANGE


class ChangeWatch:
    """Keeps a cache true, by telling it what has changed since it last looked."""

    def __init__(self, bits: Bits) -> None:
        self._bits = bits
        self._cache = ViewCache()
        self._frame: list[object] = []
        self._names: list[str] = []
        self._values: list[object] = []

    def cache_for(self, state: State) -> ViewCache:
        # These change seldom, and so are not worth telling apart.
        frame = [state, state.started, state.finished, state.seats, *state.settings.values()]
        names = [seat.name for seat in state.seats]
        if names != self._names or not self._frame or any(map(is_not, frame, self._frame)):
            self._frame, self._names, self._cache = frame, names, ViewCache()
            self._survey(state)
            return self._cache
        values, changed = self._read(state), 0
        for bit in compress(self._sources, map(is_not, values, self._values)):
            changed |= bit
        self._values = values
        if changed & self._layout:
            self._survey(state)
        self._cache.note(changed)
        return self._cache

    def _survey(self, state: State) -> None:
        """Finds every value that the state has, in the order in which `_read` gives them."""
        bits, owners = self._bits, state.owners()
        self._piles, self._fields = state.piles(), [owner.fields.values() for owner in owners]
        lists = [bits.of(EVERY.format(kind)) for kind in state.lists]
        self._layout = sum(set(lists))
        self._sources = [
            bits.of(QUESTIONS),
            *lists,
            *map(bits.of_pile, self._piles),
            *(bits.of(name, owner.id) for owner in owners for name in owner.fields),
        ]
        self._values = self._read(state)

    def _read(self, state: State) -> list[object]:
        piles, fields = map(_cards_of, self._piles), chain.from_iterable(self._fields)
        return [state.questions, *state.lists.values(), *piles, *fields]
