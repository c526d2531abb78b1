"""A table in sentences, for the ear: cards in words, and nothing said by layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from dirtyaces_tui.engine.faces import FACES
from dirtyaces_tui.engine.handbook import Paragraph
from dirtyaces_tui.engine.phrases import Phrase, humanised, spoken
from dirtyaces_tui.engine.views import ActionView, CardView, Widget
from dirtyaces_tui.language.diagnostics import counted, series
from dirtyaces_tui.table.views import TableView

_SUIT_WORDS = {"♥": "hearts", "♦": "diamonds", "♣": "clubs", "♠": "spades"}
_BY_SYMBOL = {face.symbol: face.words for face in FACES.values()}
_SYMBOL = re.compile(r"(?:10|[2-9JQKA])?[♥♦♣♠]")
_ORNAMENTS = re.compile(r"[\u2190-\u21ff\u2500-\u27bf]")


def said(phrase: Phrase) -> str:
    """What a rule file wrote. Its ornaments would be read out as their Unicode names."""
    text = _SYMBOL.sub(lambda s: _BY_SYMBOL.get(s[0]) or _SUIT_WORDS[s[0]], spoken(phrase))
    return " ".join(_ORNAMENTS.sub("", text).replace(" · ", ", ").split())


def page_lines(page: list[Paragraph]) -> Iterator[str]:
    for style, text, term in page:
        if style == "code":
            yield f"  {spoken(text)}".rstrip()
        elif style == "line":
            yield f"{term} {spoken(text)}"
        else:
            yield ": ".join(filter(None, [term, said(text)]))


def table_lines(view: TableView) -> Iterator[str]:
    game = view.game
    yield f"{view.game_title}, at {view.title}. {_stage(view)}"
    people = (
        f"{each.name}, {humanised(each.role)}{f', {each.status}' if each.status != 'here' else ''}"
        for each in view.people
    )
    yield f"At the table: {'; '.join(people)}."
    subjects: dict[str, tuple[str, list[str]]] = {}
    for panel in game.panels if game.started else ():
        key = "hand" if panel.position == "hand" else panel.subject
        title = "You" if panel.position == "hand" else said(panel.title)
        subjects.setdefault(key, (title, []))[1].extend(map(widget_words, panel.widgets))
    subjects.setdefault("hand", ("You", []))[1].extend(map(widget_words, game.hand))
    for key in sorted(subjects, key=lambda key: key == "hand"):
        title, sentences = subjects[key]
        if kept := [_sentence(each) for each in dict.fromkeys(sentences) if each]:
            yield f"About {title}. {' '.join(kept)}"


def prompt_lines(view: TableView) -> Iterator[str]:
    """What the reader holds, and is being told to do."""
    panels = [panel for panel in view.game.panels if panel.position == "hand"]
    widgets = [*(widget for panel in panels for widget in panel.widgets), *view.game.hand]
    if sentences := [_sentence(text) for text in map(widget_words, widgets) if text]:
        yield " ".join(sentences)


def move_lines(moves: list[dict[str, Any]], actions: tuple[ActionView, ...]) -> Iterator[str]:
    known = {action.name: action for action in actions}
    for move in moves:
        action = known.get(move["action"])
        about = (said(action.prompt or ()) or action.help) if action else "Let it pass."
        examples = series(move["examples"][:3], "or")
        yield f"{examples or move.get('usage')}: {_sentence(about) if about else ''}".rstrip(": ")


def widget_words(widget: Widget) -> str:
    match widget.kind:
        case "cards":
            text = " ".join(filter(None, [_cards(widget.cards), said(widget.text)]))
        case "slots":
            text = "; ".join(
                f"{said(slot.key)}, {_cards(slot.cards)}{_mark(slot.mark)}" for slot in widget.slots
            )
        case "pips" | "track":
            number = "hidden" if widget.number is None else widget.number
            text = f"{number} of {widget.limit}" if widget.limit is not None else str(number)
        case "list":
            text = "; ".join(map(said, widget.items)) or "none"
        case _:
            text = said(widget.text)
    label = said(widget.label)
    return f"{label}: {text}" if label and text else label or text


def _cards(cards: tuple[CardView, ...]) -> str:
    shown = [FACES[card.code].words + _mark(card.mark) for card in cards if card.code]
    hidden = len(cards) - len(shown)
    return series([*shown, *([counted(hidden, "hidden card")] if hidden else [])]) or "none"


def _mark(mark: Phrase | None) -> str:
    return "" if mark is None else f" ({said(mark) or 'marked'})"


def _sentence(text: str) -> str:
    return text if text[-1] in ".!?" else f"{text}."


def _stage(view: TableView) -> str:
    if view.game.finished:
        return f"The game is over.{f' Won by {said(view.game.winners)}.' * bool(view.game.winners)}"
    if not view.game.started:
        return "The game has not started."
    return f"The phase is {humanised(view.game.phase)}.{' Play is paused.' * view.paused}"
