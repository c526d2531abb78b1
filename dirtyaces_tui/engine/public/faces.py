"""What is printed on a card: its rank and suit."""

from __future__ import annotations

from dirtyaces_tui.language.vocabulary import JOKER_RANK, RANKS, SUITS

SUIT_SYMBOLS = dict(zip(SUITS, "♥♦♣♠", strict=True))
RANK_LETTERS = dict(zip(RANKS, [*map(str, range(2, 11)), *"JQKA"], strict=True))


class Face:
    """One of 53 faces. It equals any card that bears it, whichever deck that card is from."""

    __slots__ = ("code", "face", "order", "rank", "sort_key", "suit", "value")
    id = -1

    def __init__(self, rank: str, suit: str | None) -> None:
        self.rank = rank
        self.suit = suit
        self.face = self
        self.value = RANKS.index(rank) + 2 if suit else 0
        self.code = RANK_LETTERS[rank] + suit[0].upper() if suit else "JOKER"
        self.order = (SUITS.index(suit) if suit else len(SUITS)) * 100 + self.value
        # Among a choice's options it comes before the cards that bear it, and they come by id.
        self.sort_key = self.order << 20

    def __eq__(self, other: object) -> bool:
        return getattr(other, "face", None) is self

    def __hash__(self) -> int:
        return self.order

    def __repr__(self) -> str:
        return self.code

    @property
    def symbol(self) -> str:
        return RANK_LETTERS[self.rank] + SUIT_SYMBOLS[self.suit] if self.suit else "Joker"

    @property
    def words(self) -> str:
        return f"{self.rank} of {self.suit}" if self.suit else "joker"


STANDARD = tuple(Face(rank, suit) for suit in SUITS for rank in RANKS)
JOKER = Face(JOKER_RANK, None)
FACES = {face.code: face for face in (*STANDARD, JOKER)}
