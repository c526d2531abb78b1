"""Another deal that a seat could not tell from the real one."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.model.pieces import Card, Pile, Seat


def exchange_hidden(
    game: Game, seat: Seat | None, random: Random, kept: Collection[int] = ()
) -> dict[Pile, list[Card]]:
    """The cards of each deck that the seat cannot see trade places. Returns how they lay."""
    run = game.reading_as(seat)
    hidden = [pile for pile in game.state.piles() if not run.pile_readers(pile) & run.reader]
    originals = {pile: pile.cards for pile in hidden}
    stocks: dict[str, list[Card]] = {}
    for pile in hidden:
        for card in pile.cards:
            if card.id not in kept:
                stocks.setdefault(card.deck, []).append(card)
    for stock in stocks.values():
        random.shuffle(stock)
    for pile in hidden:
        lay(pile, [card if card.id in kept else stocks[card.deck].pop() for card in pile.cards])
    return originals


def lay(pile: Pile, cards: list[Card]) -> None:
    pile.cards = cards
    for card in cards:
        card.pile = pile
