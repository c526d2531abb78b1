"""Looks for leaks: exchanging cards that a seat cannot see must change nothing that it is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.model.pieces import Card, Seat, cards_in
from dirtyaces_tui.engine.redeal import exchange_hidden, lay
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.runtime.view_cache import ViewCache
from dirtyaces_tui.engine.view.viewer import Viewer


class _Oracle:
    """`peek` and `can` are allowed to tell, so the second look gets the first one's answers."""

    def __init__(self) -> None:
        self._answers: list[Any] = []
        self._replay: Iterator[Any] | None = None
        self._busy = False

    def cards_shown(self) -> list[Card]:
        return cards_in(self._answers)

    def replay(self) -> None:
        self._replay = iter(self._answers)

    def __call__(self, find_out: Callable[[], Any]) -> Any:
        if self._busy:
            return find_out()
        if self._replay is not None:
            for answer in self._replay:
                return answer
        self._busy = True
        try:
            answer = find_out()
        finally:
            self._busy = False
        if self._replay is None:
            self._answers.append(answer)
        return answer


class _WatchedViewer(Viewer):
    oracle: _Oracle

    def _inherited_cache(self) -> ViewCache:
        """Both looks must be worked out in full, to ask the oracle the same things."""
        return ViewCache()

    def reading_as(self, seat: Seat | None) -> Run:
        run = super().reading_as(seat)
        run.oracle = self.oracle
        return run


def find_leak(game: Game, seat: Seat | None, random: Random) -> str | None:
    """Names what changes for the seat. Raises the first fault that drawing its view meets."""
    oracle, awaited = _Oracle(), Viewer(game).awaited()

    def given() -> dict[str, Any]:
        viewer = _WatchedViewer(game, awaited)
        viewer.oracle = oracle
        view = viewer.view(seat)
        parts = {"actions": view.actions, "hand": view.hand} | viewer.look(seat, view)
        parts["moves"] = viewer.moves(seat) if seat else None
        if viewer.faults:
            raise viewer.faults[0]
        return parts

    before = given()
    oracle.replay()
    originals = exchange_hidden(game, seat, random, {card.id for card in oracle.cards_shown()})
    try:
        after = given()
    finally:
        for pile, cards in originals.items():
            lay(pile, cards)
    return next((part for part in before if before[part] != after[part]), None)
