"""Who sees each card and each secret field of one state."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from dirtyaces_tui.engine.model.pieces import EVERYONE, NOBODY, Card, Readers, Thing, secret_fields
from dirtyaces_tui.engine.runtime.run import Run

# The kind and the id of a field's owner, and its name. It holds for any copy of the state.
Spot = tuple[str, int, str]


class Sight(NamedTuple):
    # By each card's id.
    cards: dict[int, Readers]
    fields: dict[Spot, Readers]
    values: dict[Spot, Any]

    @classmethod
    def of(cls, run: Run) -> Sight:
        state, sight = run.state, cls({}, {}, {})
        for pile in state.piles():
            readers = run.pile_readers(pile)
            sight.cards.update({card.id: readers for card in pile.cards})
        for owner in state.owners():
            for name, field in secret_fields(owner.kind):
                spot = owner.kind.name, owner.id, name
                sight.fields[spot] = run.field_readers(field, owner)
                sight.values[spot] = owner.fields[name]
        return sight

    def of_cards(self, cards: Iterable[Card]) -> Readers:
        """Those who see them all."""
        readers = EVERYONE
        for card in cards:
            readers &= self.cards.get(card.id, NOBODY)
        return readers

    def of_field(self, owner: Thing, name: str, otherwise: Readers) -> Readers:
        return self.fields.get((owner.kind.name, owner.id, name), otherwise)

    def of_any(self, name: str) -> Readers:
        """Those who see a field of this name, whoever's it is."""
        readers = NOBODY
        for spot, own in self.fields.items():
            readers |= own if spot[2] == name else NOBODY
        return readers

    def without(self, cards: Iterable[Card]) -> Sight:
        return self._replace(cards=self.cards | {card.id: NOBODY for card in cards})

    def and_then(self, later: Sight) -> Sight:
        """What is known of this state to those who have also seen the later one of its game."""
        cards = {id: readers | later.cards[id] for id, readers in self.cards.items()}
        fields = {
            spot: readers | later.fields[spot]
            if spot in later.values and later.values[spot] is self.values[spot]
            else readers
            for spot, readers in self.fields.items()
        }
        return Sight(cards, fields, self.values)
