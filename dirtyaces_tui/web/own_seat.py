"""The part of the page that is this seat's own: its prompt, its hand, its menu and its form."""

from __future__ import annotations

from typing import assert_never

from markupsafe import Markup

from dirtyaces_tui.engine.public.faces import FACES
from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.engine.public.views import CardView, OptionView, Widget
from dirtyaces_tui.english import titled
from dirtyaces_tui.table.views import TableView, own_widgets, waiting_words
from dirtyaces_tui.ui.model.audience import audience_of
from dirtyaces_tui.ui.model.draft import Draft, Spot
from dirtyaces_tui.web.board import widgets_html
from dirtyaces_tui.web.markup import NOTHING, joined, macro
from dirtyaces_tui.web.state import X_CARD, PageState

# With more than this, a choice of one is a list that drops down.
_MOST_BUTTONS, _MOST_QUICK_BUTTONS = 8, 5
_MOST_COMPLETIONS = 40


def status(state: PageState, view: TableView) -> Markup:
    """Whom the table waits for is left out where the rules' own prompt says the same."""
    waiting = waiting_words(view.game)
    if any(waiting in plain(each.text) for each in own_widgets(view)):
        waiting = ""
    return macro("seat", "status")(view, waiting, state.is_awaited)


def prompt(state: PageState, view: TableView) -> Markup:
    question = next((each.question for each in state.menu.items if each.question), None)
    widgets = [each for each in own_widgets(view) if each.kind != "cards"]
    return macro("seat", "prompt")(view, question, widgets_html(widgets))


def hand(state: PageState, view: TableView) -> Markup:
    """Its cards are the buttons of a quick pick. A form that lists them all stands in for it."""
    draft, spot = state.shown_draft, _spot_in_hand(state)
    held = _held(view)
    if draft and not spot:
        offered = {option.card for each in draft.spots for option in each.field.options}
        held = [each for each in held if any(card.code not in offered for card in each.cards)]
    options = list(spot.field.options) if spot else []
    piles = []
    for widget in held:
        is_arranged = len(held) > 1 or any(card.mark is not None for card in widget.cards)
        cards = widget.cards if is_arranged else sorted(widget.cards, key=_order)
        piles.append((widget, [(card, _take(options, card)) for card in cards]))
    return macro("seat", "hand")(piles, spot, draft.command if draft else "")


def menu(state: PageState) -> Markup:
    """The screen's "Paused" is only there to catch an Enter, which a page has no need of."""
    items = [each for each in state.menu.items if each.command != X_CARD]
    return macro("seat", "menu")(items, state.menu.item, state.form is not None)


def form(state: PageState) -> Markup:
    draft, item = state.shown_draft, state.menu.item
    if draft is None:
        return NOTHING
    item = item if item and item.command == draft.command else None
    in_hand, is_quick = _spot_in_hand(state), not draft.is_open
    fields = joined(_field(spot, is_quick) for spot in draft.spots if spot != in_hand)
    is_blank = any(each.problem and each.value == '""' for each in draft.form.fields)
    return macro("seat", "form")(
        draft,
        title=item.label if item else titled(draft.form.action),
        help=item.help if item else (),
        fields=fields,
        picks=_picks(draft) if is_quick else [],
        refusal=None if is_blank or state.message else draft.form.refusal,
    )


def message(state: PageState) -> Markup:
    return macro("seat", "message")(state.message, state.confirming) if state.message else NOTHING


def typing_aid(state: PageState) -> Markup:
    """Where the line will go, and what could finish it."""
    audience, found = audience_of(state.visit, state.view, state.typed, False), state.completion
    lines = []
    if found and not (found.command and found.stem + found.command.name == state.typed):
        for word in found.words[:_MOST_COMPLETIONS]:
            label = f"/{word}" if found.stem == "/" else word
            lines.append((label, found._replace(words=[word]).line(state.typed)))
    return macro("seat", "typing_aid")(audience, found, lines, state.typed)


def _held(view: TableView) -> list[Widget]:
    return [each for each in own_widgets(view) if each.kind == "cards" and each.cards]


def _spot_in_hand(state: PageState) -> Spot | None:
    draft = state.shown_draft
    if draft is None or state.view is None or draft.is_open:
        return None
    codes = {card.code for widget in _held(state.view) for card in widget.cards} - {None}
    spots = (each for each in draft.spots if each.field.shape == "one" and each.field.options)
    return next((s for s in spots if all(o.card in codes for o in s.field.options)), None)


def _take(options: list[OptionView], card: CardView) -> OptionView | None:
    option = next((each for each in options if each.card == card.code), None)
    if option:
        options.remove(option)
    return option


def _order(card: CardView) -> int:
    if card.printing:
        return card.printing.order
    return FACES[card.code].order if card.code else -1


def _picks(draft: Draft) -> list[OptionView]:
    """What the button names, of the choices that it would send."""
    fields = [each for each in draft.form.fields if each.shape == "one" and each.required]
    options = [option for each in fields for option in each.options if option.word == each.value]
    return [each for each in options if any(span.kind for span in each.label)]


def _field(spot: Spot, is_quick: bool) -> Markup:
    field, most = spot.field, _MOST_QUICK_BUTTONS if is_quick else _MOST_BUTTONS
    heading = f"{spot.parent.heading}: {field.heading}" if spot.parent else field.heading
    match field.shape:
        case "number":
            return macro("seat", "number")(spot, heading)
        case "text" | "list":
            return macro("seat", "text")(spot, heading, is_quick and not field.required)
        case "one" if len(field.options) > most and not field.options[0].card:
            return macro("seat", "dropdown")(spot, heading)
        case "one" | "several" | "per":
            return macro("seat", "options")(spot, heading)
        case _:
            assert_never(field.shape)
