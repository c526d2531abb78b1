"""The one door from a state to a seat: screens, lines and JSON are made from what leaves here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any, Self, assert_never

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.model.pieces import SPECTATORS, Back, Card, Pile, Seat, Thing
from dirtyaces_tui.engine.model.state import Frame, State
from dirtyaces_tui.engine.moves.command_parser import usage, write_command
from dirtyaces_tui.engine.moves.forms import AvailableAction, Move
from dirtyaces_tui.engine.moves.search import Search, is_possible
from dirtyaces_tui.engine.operations.panels import cards_widget, phrase_of, slots_widget
from dirtyaces_tui.engine.public.errors import Fault
from dirtyaces_tui.engine.public.faces import Face
from dirtyaces_tui.engine.public.phrases import UNKNOWN, Phrase, plain, words
from dirtyaces_tui.engine.public.tokens import SKIP
from dirtyaces_tui.engine.public.views import (
    ActionView,
    CardView,
    FormView,
    GameView,
    PanelView,
    SeatView,
    Widget,
)
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.runtime.view_cache import Memory
from dirtyaces_tui.engine.view.form_preview import preview
from dirtyaces_tui.english import titled
from dirtyaces_tui.language import limits, types
from dirtyaces_tui.language.rulebook import Field
from dirtyaces_tui.language.vocabulary import SPECTATOR

Json = dict[str, Any]
_HIDDEN = {"hidden": True}


class Menus:
    """For one state. Faults in forms are gathered, since a screen must be drawn regardless."""

    def __init__(self, game: Game, awaited: list[Seat] | None = None) -> None:
        self._game = game
        self._awaited = awaited
        self.faults: list[Fault] = []
        # However many actions and panels a file has, looking at a state is bounded.
        self._fuel = limits.STEPS_TO_LOOK
        self._last: Run | None = None
        self._memory = self._inherited_memory()

    def _inherited_memory(self) -> Memory | None:
        return self._game.memory()

    def afresh(self) -> Self:
        """For the same state, with a budget and faults of its own."""
        self.awaited()
        other = copy(self)
        other.faults, other._fuel, other._last = [], limits.STEPS_TO_LOOK, None
        return other

    def reading_as(self, seat: Seat | None) -> Run:
        if self._last:
            self._fuel -= min(limits.STEPS, max(0, self._fuel)) - self._last.fuel
        run = self._last = self._game.reading_as(seat)
        run.fuel, run.faults = min(limits.STEPS, max(0, self._fuel)), self.faults
        run.memory = self._memory
        return run

    def awaited(self) -> list[Seat]:
        if self._awaited is None:
            seats, openings = self._game.state.seats, self._game.openings
            self._awaited = [seat for seat in seats if any(map(self._is_owed, openings(seat)))]
        return self._awaited

    def actions(self, seat: Seat) -> tuple[ActionView, ...]:
        run, openings, found = self.reading_as(seat), self._game.openings(seat), []
        awaited = sum([self._is_owed(opening) for opening in openings if opening.awaited])
        for opening in openings:
            # Scoring tries every choice, and the only one awaited comes first whatever it scores.
            is_scored = awaited > 1 or not opening.awaited
            key = ("action", opening.form, seat, is_scored)
            found.append(run.recall(key, self._action, {"opening": opening, "scored": is_scored}))
        return tuple(found)

    def form(self, seat: Seat, name: str, given: Mapping[str, str]) -> FormView | None:
        """As far as it is filled in. None if it is not open."""
        opening = next((each for each in self._game.openings(seat) if each.name == name), None)
        if opening is None:
            return None
        run, key = self.reading_as(seat), ("form", opening.form, seat, *given.items())
        if sum(map(len, given.values())) > _LETTERS_REMEMBERED:
            return preview(run, opening, given)
        return run.recall(key, lambda run, _: preview(run, opening, given), {})

    def moves(self, seat: Seat) -> list[dict[str, Any]]:
        """For scripts: each action that is open, best first, with commands that it would accept."""
        scored: list[tuple[int, dict[str, Any]]] = []
        for opening in self._game.openings(seat):
            try:
                run = self.reading_as(seat)
                found = Search(run, opening).scored(vary_all=True)[:_EXAMPLES]
                examples = [write_command(self.reading_as(seat), each.move) for each in found]
            except Fault as fault:
                self.faults.append(fault)
                found, examples = [], []
            if found or opening.question:
                entry = {"action": opening.name, "awaited": opening.awaited}
                entry |= {"examples": list(dict.fromkeys(examples)), "usage": usage(opening.form)}
                if opening.question:
                    entry["question"] = plain(self._prompt(opening))
                scored.append((found[0].score if found else 0, entry))
            if opening.form.routine.skippable:
                skip = write_command(run, Move(opening, None))
                scored.append((0, {"action": SKIP, "awaited": True, "examples": [skip]}))
        scored.sort(key=lambda pair: (-pair[0], not pair[1]["awaited"]))
        return [entry | {"score": score} for score, entry in scored]

    def _is_owed(self, opening: AvailableAction) -> bool:
        try:
            return opening.question is not None or (
                opening.awaited and is_possible(self.reading_as(opening.seat), opening)
            )
        except Fault as fault:
            self.faults.append(fault)
            return False

    def _action(self, outer: Run, frame: Frame) -> ActionView:
        """Each has a run of its own, so that one cannot spend the steps of the next."""
        opening: AvailableAction = frame["opening"]
        run = self.reading_as(opening.seat)
        routine, refusal, score = opening.form.routine, None, 0
        try:
            search = Search(run, opening)
            if search.scored() if frame["scored"] else search.any():
                score = search.found[0].score
            elif not search.gave_up:
                refusal = search.refusal().why
        except Fault as fault:
            outer.survive(fault)
            refusal = _FAULTY
        outer.sources |= run.sources
        outer.survived += run.survived
        prompt = self._prompt(opening) if opening.question else None
        return ActionView(
            *(routine.name, routine.help, usage(opening.form), refusal, opening.awaited),
            *(routine.anytime, prompt, routine.skippable, score),
        )

    def _prompt(self, opening: AvailableAction) -> Phrase:
        run = self.reading_as(opening.seat)
        try:
            return words(opening.form.prompt(run, opening.frame(run)))
        except Fault as fault:
            self.faults.append(fault)
            return _FAULTY


class Viewer(Menus):
    """For one state: make a new one after each move."""

    @property
    def _state(self) -> State:
        return self._game.state

    def view(self, seat: Seat | None) -> GameView:
        state, awaited = self._state, self.awaited()
        panels = self.panels(seat)
        run = self.reading_as(seat)
        has_hand = seat is None or any(each.panel.position == "hand" for each in run.program.panels)
        return GameView(
            you=seat.id if seat else None,
            phase=state.phase,
            started=state.started,
            finished=state.finished,
            winners=_winners(run),
            seats=tuple(SeatView(s.id, s.name, s.role, s in awaited) for s in state.seats),
            panels=panels,
            hand=() if has_hand else tuple(_private_piles(run)),
            actions=self.actions(seat) if seat else (),
        )

    def panels(self, seat: Seat | None) -> tuple[PanelView, ...]:
        run = self.reading_as(seat)
        if not run.program.panels:
            owners = (self._state.table, *self._state.seats, *self._state.things())
            return tuple(_plain_panel(run, owner) for owner in owners)
        return tuple(view for panel in run.program.panels for view in panel.views(run))

    def look(self, seat: Seat | None, view: GameView | None = None) -> Json:
        """All that the seat sees, as JSON. Equal states give equal answers."""
        view, run, state = view or self.view(seat), self.reading_as(seat), self._state
        book = run.program.book
        marked = [
            {"card": card.face.code, "fields": _fields(run, card)}
            for pile in state.piles()
            if run.pile_readers(pile) & run.reader
            for card in pile.cards
            if any(_fields(run, card).values())
        ]
        return {
            "you": seat.name if seat else None,
            "role": seat.role if seat else SPECTATOR,
            "game": book.game.name,
            "variants": [variant.name for variant in book.variants],
            "settings": {name: _json(run, value) for name, value in state.settings.items()},
            "phase": view.phase,
            "started": view.started,
            "finished": view.finished,
            "winners": _json(run, state.winners),
            "awaited": [each.name for each in view.seats if each.awaited],
            "questions": [
                {"action": action.name, "prompt": plain(action.prompt)}
                for action in view.actions
                if action.prompt is not None
            ],
            "table": _fields(run, state.table),
            "seats": [
                {"name": each.name, "role": each.role, "fields": _fields(run, each)}
                for each in state.seats
            ],
            "things": [
                _json(run, thing) | {"fields": _fields(run, thing)} for thing in state.things()
            ],
            "cards": marked,
            "panels": [_panel_json(panel) for panel in view.panels],
        }


def _winners(run: Run) -> Phrase:
    winners = run.state.winners
    return phrase_of(run, winners, types.list_of(types.TEXT)) if winners else ()


def _is_readable(run: Run, field: Field, owner: Thing) -> bool:
    return field.is_pile or bool(run.field_readers(field, owner) & run.reader)


def _private_piles(run: Run) -> Iterator[Widget]:
    for pile in run.state.piles():
        readers = run.pile_readers(pile)
        if pile.cards and readers & run.reader and not readers & SPECTATORS:
            yield cards_widget(run, words(titled(pile.field.name)), pile, {})


def _plain_panel(run: Run, owner: Thing) -> PanelView:
    """For a game with no panels of its own: every field, as it is."""
    widgets = []
    for name, field in owner.kind.fields.items():
        label, value = words(titled(name)), owner.fields[name]
        if field.is_pile and type(value) is Pile:
            widgets.append(cards_widget(run, label, value, {}))
        elif field.is_pile:
            widgets.append(slots_widget(run, label, value, field.type, {}))
        elif not _is_readable(run, field, owner):
            widgets.append(Widget("text", label, (UNKNOWN,)))
        elif value is not None and value is not False and value not in ("", []) and name != "phase":
            widgets.append(Widget("text", label, phrase_of(run, run.veiled(value), field.type)))
    is_table = owner is run.state.table
    title = words("Table") if is_table else phrase_of(run, owner, types.SEAT)
    seat = owner.id if isinstance(owner, Seat) else None
    subject = f"{owner.kind.name} {owner.id}"
    return PanelView(owner.kind.name, "table", subject, seat, title, tuple(widgets))


def _fields(run: Run, owner: Thing) -> Json:
    return {
        name: _json(run, run.veiled(owner.fields[name]))
        if _is_readable(run, field, owner)
        else _HIDDEN
        for name, field in owner.kind.fields.items()
    }


def _json(run: Run, value: Any) -> Any:
    if type(value) is Back:
        return None
    if type(value) is Pile:
        return _json(run, run.visible(value))
    if isinstance(value, list):
        return [_json(run, item) for item in value]
    if isinstance(value, dict):
        return {_json(run, key): _json(run, item) for key, item in value.items()}
    if isinstance(value, Card | Face):
        return value.face.code
    if isinstance(value, Seat):
        return value.name
    if isinstance(value, Thing):
        label = plain(phrase_of(run, value, types.TABLE))
        return {"kind": value.kind.name, "id": value.id, "label": label}
    return value


def _panel_json(panel: PanelView) -> Json:
    lines = [_widget_json(widget) for widget in panel.widgets]
    return {"panel": panel.name, "title": plain(panel.title), "at": panel.position, "lines": lines}


def _widget_json(widget: Widget) -> Json:
    found: Json = {"kind": widget.kind}
    found |= {"label": plain(widget.label)} if widget.label else {}
    match widget.kind:
        case "cards":
            found |= _cards_json(widget.cards, widget.text)
        case "slots":
            found["slots"] = [
                {"key": plain(slot.key)} | _cards_json(slot.cards, slot.mark)
                for slot in widget.slots
            ]
        case "pips" | "track":
            found |= {"number": widget.number, "of": widget.limit}
        case "list":
            found["items"] = [plain(item) for item in widget.items]
        case "text" | "note" | "alert" | "divider":
            found["text"] = plain(widget.text)
        case _:
            assert_never(widget.kind)
    return found


def _cards_json(cards: tuple[CardView, ...], mark: Phrase | None) -> Json:
    found: Json = {"cards": [card.code for card in cards]}
    if marked := [card.code for card in cards if card.mark is not None]:
        found["marked"] = marked
    return found | ({"mark": plain(mark)} if mark else {})


_EXAMPLES = 5
# Picks come again, but typing does not, and would only fill the memory.
_LETTERS_REMEMBERED = 40
_FAULTY = words("The rules have a fault here.")
