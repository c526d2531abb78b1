"""The one door from a state to a seat: screens, lines and JSON are made from what leaves here."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from dirtyaces_tui.engine.faces import Face
from dirtyaces_tui.engine.menus import Menus
from dirtyaces_tui.engine.panels import phrase_of, widget_of
from dirtyaces_tui.engine.phrases import UNKNOWN, Phrase, plain, titled, words
from dirtyaces_tui.engine.pieces import SPECTATORS, Back, Card, Pile, Seat, Thing
from dirtyaces_tui.engine.run import Run
from dirtyaces_tui.engine.state import State
from dirtyaces_tui.engine.views import CardView, GameView, PanelView, SeatView, Widget
from dirtyaces_tui.language import types
from dirtyaces_tui.language.rulebook import Field
from dirtyaces_tui.language.vocabulary import SPECTATOR

Json = dict[str, Any]
_HIDDEN = {"hidden": True}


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
            yield widget_of(run, "cards", words(titled(pile.field.name)), pile, types.PILE, {})


def _plain_panel(run: Run, owner: Thing) -> PanelView:
    """For a game with no panels of its own: every field, as it is."""
    widgets = []
    for name, field in owner.kind.fields.items():
        label, value = words(titled(name)), owner.fields[name]
        if field.is_pile:
            kind = "cards" if type(value) is Pile else "slots"
            widgets.append(widget_of(run, kind, label, value, field.type, {}))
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
        case _:
            found["text"] = plain(widget.text)
    return found


def _cards_json(cards: tuple[CardView, ...], mark: Phrase | None) -> Json:
    found: Json = {"cards": [card.code for card in cards]}
    if marked := [card.code for card in cards if card.mark is not None]:
        found["marked"] = marked
    return found | ({"mark": plain(mark)} if mark else {})
