"""Text that knows which of its parts are cards and names, so that no reader has to parse it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from dirtyaces_tui.engine.public.faces import FACES


class Span(NamedTuple):
    """`kind` is "" for plain words, or card (the text is its code), back, suit, name or hidden."""

    kind: str
    text: str


Phrase = tuple[Span, ...]
BACK = Span("back", "[?]")
UNKNOWN = Span("hidden", "?")
CARD_GAP = Span("gap", " ")


class Styled(str):
    """A text value that still has its spans, for as long as it is only passed along."""

    spans: Phrase

    @classmethod
    def of(cls, spans: Iterable[Span]) -> Styled:
        phrase = tuple(spans)
        text = cls(plain(phrase))
        text.spans = phrase
        return text


def words(text: str) -> Phrase:
    if isinstance(text, Styled):
        return text.spans
    return (Span("", text),) if text else ()


def plain(phrase: Phrase) -> str:
    return "".join([FACES[text].symbol if kind == "card" else text for kind, text in phrase])


def spoken(phrase: Phrase) -> str:
    """With cards in words, as a screen reader should say them."""
    said = {"back": "a hidden card", "gap": ", ", "hidden": "(hidden)"}
    return "".join(
        FACES[text].words if kind == "card" else said.get(kind, text) for kind, text in phrase
    )


class Paragraph(NamedTuple):
    """`style` is title, heading, prose, text, code, or entry: a `term` and what it means."""

    style: str
    text: Phrase
    term: str = ""


def paragraph(style: str, text: str, term: str = "") -> Paragraph:
    return Paragraph(style, words(text), term)
