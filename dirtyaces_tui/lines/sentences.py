"""A table in sentences, for the ear: cards in words, and nothing said by layout."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, assert_never

from dirtyaces_tui.engine.public.faces import FACES
from dirtyaces_tui.engine.public.phrases import Paragraph, Phrase, Span, spoken
from dirtyaces_tui.engine.public.views import ActionView, CardView, FieldView, Widget
from dirtyaces_tui.english import counted, humanised, series
from dirtyaces_tui.table.log import Line, as_paragraph
from dirtyaces_tui.table.views import TableView, own_widgets

_SUIT_WORDS = {"♥": "hearts", "♦": "diamonds", "♣": "clubs", "♠": "spades"}
_BY_SYMBOL = {face.symbol: face.words for face in FACES.values()}
_SYMBOL = re.compile(r"(?:10|[2-9JQKA])?[♥♦♣♠]")
_EDGE = "\0"
_CROWDED_EDGE = re.compile(r"(?<=\w)\0+(?=\w)")
_ORNAMENTS = re.compile(r"[\u2190-\u21ff\u2500-\u27bf]")
_MOST_OPTIONS = 20
# What the eye gets from the shape.
_UNLABELLED = {"pips": "Counters", "track": "Track"}


def said(phrase: Phrase) -> str:
    """What a rule file wrote. Its ornaments would be read out as their Unicode names."""
    spans: list[Span] = []
    for span in phrase:
        # A symbol needs no space beside it, but its name does.
        is_symbol = span.kind in ("card", "suit")
        spans += [Span("", _EDGE), span, Span("", _EDGE)] if is_symbol else [span]
    text = _SYMBOL.sub(
        lambda found: _EDGE + (_BY_SYMBOL.get(found[0]) or _SUIT_WORDS[found[0][-1]]) + _EDGE,
        spoken(tuple(spans)),
    )
    text = _CROWDED_EDGE.sub(" ", text).replace(_EDGE, "").replace(" · ", ", ")
    return " ".join(_ORNAMENTS.sub("", text).split())


def page_lines(page: Iterable[Paragraph]) -> Iterator[str]:
    for style, text, term in page:
        match style:
            case "code":
                yield f"  {spoken(text)}".rstrip()
            case "speech":
                # As typed, but for runs of spaces, which could wrap it into a forged line.
                yield f"{term} {' '.join(spoken(text).split())}"
            case "fault":
                yield f"{term} " + spoken(text).replace("\n", "\n  ")
            case "line":
                yield f"{term} {said(text)}"
            case "title" | "heading" | "prose" | "text" | "entry":
                yield ": ".join(filter(None, [term, said(text)]))
            case _:
                assert_never(style)


def story_lines(lines: Iterable[Line]) -> Iterator[str]:
    return page_lines(map(as_paragraph, lines))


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
        if panel.position != "hand":
            sentences = subjects.setdefault(panel.subject, (said(panel.title), []))[1]
            sentences.extend(map(widget_words, panel.widgets))
    for title, sentences in subjects.values():
        if kept := [_sentence(each) for each in dict.fromkeys(sentences) if each]:
            yield f"About {title}. {' '.join(kept)}"


def own_lines(view: TableView) -> Iterator[str]:
    """Each has a lead-in of ours, so that a rule file's words cannot pass for anyone's speech."""
    advice = []
    for widget in own_widgets(view):
        if widget.kind == "cards":
            yield _sentence(f"(Your cards) {widget_words(widget)}")
        elif text := widget_words(widget):
            advice.append(_sentence(text))
    if advice:
        yield f"(For you) {' '.join(advice)}"


def move_line(move: dict[str, Any], action: ActionView | None, *, explained: bool) -> str:
    """A question is always put. An action's help is needed only until it is known."""
    examples = series(move["examples"][:3], "or") or move.get("usage", "")
    about = "Let it pass." if action is None else said(action.prompt or ())
    about = about or (action.help if action and explained else "")
    return f"Type {examples}{f' - {_sentence(about)}' if about else ''}"


def field_line(field: FieldView) -> str:
    options = [each.word for each in field.options if each.refusal is None]
    if field.entries:
        wanted = f"a value for each of {series(entry.name for entry in field.entries)}"
    elif options:
        more = ", among others" if len(options) > _MOST_OPTIONS else ""
        some = series(options[:_MOST_OPTIONS], "or" if field.shape == "one" else "and")
        wanted = f"{'' if field.shape == 'one' else 'some of '}{some}{more}"
    elif field.shape == "number":
        wanted = f"a number from {field.low} to {field.high}"
    else:
        wanted = "your own words" if field.shape in ("text", "list") else "nothing just now"
    default = "" if field.required else f" If left out: {field.name}={field.value}"
    return f"For {field.name}, give {wanted}.{default}"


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
        case "text" | "note" | "alert" | "divider":
            text = said(widget.text)
        case _:
            assert_never(widget.kind)
    label = said(widget.label) or _UNLABELLED.get(widget.kind, "")
    return f"{label}: {text}" if label and text else label or text


def _cards(cards: tuple[CardView, ...]) -> str:
    shown = [(FACES[card.code].words, _mark(card.mark)) for card in cards if card.code]
    groups: dict[str, list[str]] = {}
    for face, mark in shown:
        groups.setdefault(mark, []).append(face)
    if hidden := len(cards) - len(shown):
        groups.setdefault("", []).append(counted(hidden, "hidden card"))
    # A mark is said once for all the cards that bear it.
    parts = (
        series(faces) + (mark.replace("(", "(all ", 1) if faces[1:] else mark)
        for mark, faces in groups.items()
    )
    return "; ".join(parts) or "none"


def _mark(mark: Phrase | None) -> str:
    return "" if mark is None else f" ({said(mark) or 'marked'})"


def _sentence(text: str) -> str:
    return text if text[-1] in ".!?" else f"{text}."


def _stage(view: TableView) -> str:
    if view.game.finished:
        winners = view.game.winners
        return f"The game is over. Won by {said(winners)}." if winners else "The game is over."
    if not view.game.started:
        return "The game has not started."
    return f"The phase is {view.game.phase_title}.{' Play is paused.' if view.paused else ''}"
