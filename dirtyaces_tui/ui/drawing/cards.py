"""Cards, from a chip in a line of text to a hand laid out on the table."""

from __future__ import annotations

from typing import Literal, NamedTuple

from dirtyaces_tui.engine.public.faces import FACES, SUIT_SYMBOLS
from dirtyaces_tui.engine.public.views import CardView
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.rows import Ink, Row, beside, centred, flowed, row_of, say, styled

_BACKS_SHOWN = 5
# Lifted is the choice, and spent would be refused.
CardState = Literal["", "lifted", "spent"]


class Held(NamedTuple):
    """A card in a hand."""

    code: str | None
    state: CardState = ""
    marked: bool = False
    # Set if a click can choose it.
    word: str = ""


def chip(code: str | None, is_rich: bool, *, lifted: bool = False, spent: bool = False) -> Row:
    if code is None:
        return say("▒▒", "back")
    face = FACES[code]
    suit, text = face.suit or "joker", face.symbol if face.suit else "Jk"
    if is_rich:
        return say(text, f"bold face_{suit} {'lifted' if lifted else 'spent' if spent else 'face'}")
    return say(text, "dim" if spent else f"bold {suit}{' underline' if lifted else ''}")


def chips(cards: tuple[CardView, ...], is_rich: bool) -> list[Row]:
    hidden = sum(card.code is None for card in cards)
    rows = [chip(card.code, is_rich, lifted=card.mark is not None) for card in cards if card.code]
    if hidden > _BACKS_SHOWN:
        return [*rows, chip(None, is_rich) + say(f"×{hidden}", "dim")]
    return rows + [chip(None, is_rich)] * hidden


def hand_width(count: int, is_tall: bool) -> int:
    return count * (8 if is_tall else 6)


@shared
def hand(cards: tuple[Held, ...], width: int, height: int, is_rich: bool) -> list[Row]:
    """As large as there is room for, with a row beneath for the pointer."""
    pitch = min(width // max(1, len(cards)), 8 if height > 4 else 6)
    if pitch < 4:
        return small_hand(cards, width, height, is_rich)
    tall = min(height - 1, 5 if pitch > 6 else 3)
    draw = _solid if is_rich else _outlined
    columns = []
    for card in cards:
        size = pitch - 1 if is_rich or pitch > 5 else pitch
        pointer = (
            say("▲", "accent")
            if card.state == "lifted"
            else say("★" if card.marked else "", "accent")
        )
        rows = [*draw(card, size, tall), centred(pointer, size)]
        target = ("card", card.word) if card.word else ()
        columns.append(([styled(row, target=target) for row in rows], pitch))
    return beside(columns, tall + 1)


def small_hand(cards: tuple[Held, ...], width: int, height: int, is_rich: bool) -> list[Row]:
    """As chips, in rows that keep the lifted one in sight."""
    small = [_small(card, is_rich) for card in cards]
    between = say(" ") if len(cards) * 5 <= width else ()
    index = next((at for at, card in enumerate(cards) if card.state == "lifted"), 0)
    rows, lifted = flowed(small, width, between), row_of(index, small, width, between)
    return rows[max(0, lifted - height + 1) :][:height]


def _small(card: Held, is_rich: bool) -> Row:
    lifted = card.state == "lifted"
    drawn = chip(card.code, is_rich, lifted=lifted or card.marked, spent=card.state == "spent")
    target = ("card", card.word) if card.word else ()
    sign = "▸" if lifted else "★" if card.marked and not is_rich else " "
    return styled(say(sign, "accent") + drawn, target=target)


def _face_rows(code: str, width: int, height: int) -> list[str]:
    face = FACES[code]
    name, sign = (face.symbol, SUIT_SYMBOLS[face.suit]) if face.suit else ("Jk", "★")
    if height == 1:
        return [name.replace("10", "T") if len(name) > width else name.rjust(width)]
    rows = [name.ljust(width), *[" " * width] * (height - 2), name.rjust(width)]
    rows[height // 2] = sign.center(width)
    return rows


def _solid(card: Held, width: int, height: int) -> list[Row]:
    if card.code is None:
        return [say("▒" * width, "back")] * height
    style = f"bold face_{FACES[card.code].suit or 'joker'} {card.state or 'face'}"
    margin = " " if width > 5 else ""
    rows = _face_rows(card.code, width - 2 * len(margin), height)
    return [say(margin + text + margin, style) for text in rows]


def _outlined(card: Held, width: int, height: int) -> list[Row]:
    lifted, inner = card.state == "lifted", width - 2
    corners, across, side = ("┏┓┗┛", "━", "┃") if lifted else ("╭╮╰╯", "─", "│")
    edge = "accent" if lifted else "dim"
    if card.code is None:
        texts, style = ["▒" * inner] * (height - 2), "back"
    else:
        texts = _face_rows(card.code, inner, height - 2)
        style = "dim" if card.state == "spent" else f"bold {FACES[card.code].suit or 'joker'}"
    return [
        say(corners[0] + across * inner + corners[1], edge),
        *((Ink(side, edge), Ink(text, style), Ink(side, edge)) for text in texts),
        say(corners[2] + across * inner + corners[3], edge),
    ]


def order(card: Held) -> int:
    return FACES[card.code].order if card.code else len(FACES) * 100
