"""Works out a rule file's panels as one seat sees them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from dirtyaces_tui.engine.compiler import Compiler, compiles, weight_of
from dirtyaces_tui.engine.errors import Fault, past_limit
from dirtyaces_tui.engine.phrases import UNKNOWN, Phrase, Span, titled, words
from dirtyaces_tui.engine.pieces import Back, Hidden, Pile, Seat, Thing, size_of
from dirtyaces_tui.engine.run import Evaluate, Run
from dirtyaces_tui.engine.state import Frame
from dirtyaces_tui.engine.views import CardView, PanelView, Slot, Widget
from dirtyaces_tui.engine.wording import spans_of
from dirtyaces_tui.language import limits
from dirtyaces_tui.language.rulebook import ABSENT, Node, Panel
from dirtyaces_tui.language.source import BUILT_IN
from dirtyaces_tui.language.types import Type

_HIDDEN: Any = object()


class _Line(NamedTuple):
    """A widget before the panel's marks are laid on it."""

    kind: str
    label: Phrase
    value: Any
    limit: Any
    type: Type


Marks = dict[int, Phrase]


class CompiledPanel:
    def __init__(self, compiler: Compiler, panel: Panel) -> None:
        self.panel = panel
        self._subjects = None if panel.subjects is ABSENT else compiler.read(panel.subjects)
        self._condition = None if panel.condition is ABSENT else compiler.read(panel.condition)
        self._lines = [compiler.read(line) for line in panel.body.children]
        self._weight = weight_of(panel.body) + weight_of(panel.condition)

    def views(self, run: Run) -> list[PanelView]:
        found = []
        me = next((seat for seat in run.state.seats if seat.bit == run.reader), None)
        for subject in self._subjects(run, {}) if self._subjects else [None]:
            is_anothers = isinstance(subject, Seat) and subject is not me
            if self.panel.position == "hand" and (me is None or is_anothers):
                continue
            frame = {"it": subject, "me": me}
            if _attempt(run, self._pay, frame) is _HIDDEN:
                break
            if self._condition is None or _attempt(run, self._condition, frame) is True:
                found.append(self._view(run, subject, frame))
        return [view for view in found if view.widgets or view.subject != view.name]

    def _pay(self, run: Run, frame: Frame) -> None:
        run.spend(self._weight, self.panel.note.place)

    def _view(self, run: Run, subject: Any, frame: Frame) -> PanelView:
        panel = self.panel
        lines: list[_Line] = []
        earlier_faults = len(run.faults)
        run.advice = lines
        for line in self._lines:
            # A line that peeks at a pile does not turn it face up for the others.
            run.peeked = frozenset()
            _attempt(run, line, frame)
        run.advice, run.peeked = None, frozenset()
        marks: Marks = {}
        for kind, label, value, *_ in lines:
            if kind == "mark" and value is not _HIDDEN:
                marks |= dict.fromkeys(map(id, [value] if type(value) is Pile else value), label)
        shown = [
            _attempt(run, _finisher(line, marks), frame) for line in lines if line.kind != "mark"
        ]
        for fault in run.faults[earlier_faults:]:
            fault.settle_at(panel.note.place)
        widgets = [widget for widget in shown if widget is not _HIDDEN]
        titles = [widget.text for widget in widgets if widget.kind == "title"]
        if titles:
            title = titles[-1]
        elif subject is None:
            title = words(titled(panel.name))
        else:
            title = phrase_of(run, subject, panel.subjects.type.item)
        if isinstance(subject, Thing):
            key = f"{subject.kind.name} {subject.id}"
        else:
            key = f"{panel.name} {subject}" if subject else panel.name
        seat = subject.id if isinstance(subject, Seat) else None
        body = tuple(widget for widget in widgets if widget.kind != "title")
        return PanelView(panel.name, panel.position, key, seat, title, body)


def phrase_of(run: Run, value: Any, type: Type) -> Phrase:
    spans = _attempt(run, lambda run, frame: spans_of(run, value, type), {})
    return (UNKNOWN,) if spans is _HIDDEN else tuple(spans)


def card_views(run: Run, value: Any, marks: Marks) -> tuple[CardView, ...]:
    cards = run.visible(value) if type(value) is Pile else value
    run.fuel -= len(cards)
    return tuple(
        CardView(None) if type(card) is Back else CardView(card.face.code, marks.get(id(card)))
        for card in cards
        if card is not None
    )


def _attempt(run: Run, evaluate: Evaluate, frame: Frame) -> Any:
    """A line that is secret or faulty is left out. The rest of the screen is still drawn."""
    advice = run.advice
    try:
        return evaluate(run, frame)
    except Hidden:
        pass
    except Fault as fault:
        run.survive(fault)
    run.advice = advice
    return _HIDDEN


@compiles("widget")
def _widget(compiler: Compiler, node: Node) -> Evaluate:
    label, value, limit = compiler.children(node)
    kind, type = node.value, node.children[1].type

    def widget(run: Run, frame: Frame) -> None:
        lines = run.advice
        assert lines is not None
        if len(lines) >= limits.PANEL_LINES:
            raise past_limit(node.place, "lines in a panel", limits.PANEL_LINES)
        shown = _attempt(run, value, frame), _attempt(run, limit, frame)
        if isinstance(shown[0], list | dict):
            run.spend(size_of(shown[0]), node.place)
        lines.append(_Line(kind, words(label(run, frame) or ""), *shown, type))

    return widget


def _finisher(line: _Line, marks: Marks) -> Callable[[Run, Frame], Widget]:
    def finish(run: Run, frame: Frame) -> Widget:
        run.spend(1, BUILT_IN)
        return widget_of(run, line.kind, line.label, line.value, line.type, marks, line.limit)

    return finish


def widget_of(
    run: Run, kind: str, label: Phrase, value: Any, type: Type, marks: Marks, limit: Any = None
) -> Widget:
    if kind in ("pips", "track"):
        number, most = (None if each is _HIDDEN else each for each in (value, limit))
        return Widget(kind, label, number=number, limit=most)
    if value is _HIDDEN:
        return Widget(kind if kind in ("title", "note", "alert") else "text", label, (UNKNOWN,))
    if kind == "cards":
        return Widget(kind, label, marks.get(id(value), ()), cards=card_views(run, value, marks))
    if kind not in ("slots", "list"):
        return Widget(kind, label, words(value or ""))
    if len(value) > limits.PANEL_LINES:
        value = (
            dict([*value.items()][-limits.PANEL_LINES :])
            if type.kind == "map"
            else value[-limits.PANEL_LINES :]
        )
    keys = [phrase_of(run, key, type.key) if type.kind == "map" else () for key in value]
    items = value.values() if type.kind == "map" else value
    if kind == "slots":
        slots = (
            Slot(key, card_views(run, pile, marks), marks.get(id(pile)))
            for key, pile in zip(keys, items, strict=True)
            if pile is not None and run.fuel >= 0
        )
        return Widget(kind, label, slots=tuple(slots))
    phrases = (
        (*key, *([Span("", ": ")] if key else ()), *phrase_of(run, item, type.item))
        for key, item in zip(keys, items, strict=True)
        if not (isinstance(item, str) and not item)
    )
    return Widget(kind, label, items=tuple(phrases))
