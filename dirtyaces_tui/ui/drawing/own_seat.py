"""The part of the screen that is this seat's own: its prompt, hand, menu or form, and advice."""

from __future__ import annotations

from collections.abc import Iterable

from dirtyaces_tui.engine.public.phrases import Phrase, Span
from dirtyaces_tui.engine.public.views import Widget
from dirtyaces_tui.english import series, titled
from dirtyaces_tui.table.views import Presence, TableView, own_widgets
from dirtyaces_tui.ui.drawing import cards
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.drawing.menus import form_rows, menu_rows, window
from dirtyaces_tui.ui.drawing.panel_lines import DOT, inline
from dirtyaces_tui.ui.model.draft import Draft
from dirtyaces_tui.ui.model.screen_state import Message, ScreenState
from dirtyaces_tui.ui.rows import (
    Row,
    apart,
    beside,
    cropped,
    gap,
    joined,
    padded,
    phrase,
    say,
    width_of,
    wrapped,
)

_MENU_WIDTH = 34
_ADVICE_ROWS = 3


def console(state: ScreenState, view: TableView, width: int, room: int, is_rich: bool) -> list[Row]:
    """`room` is the height of the whole screen."""
    height = 6 if room >= 34 else 4
    widgets = own_widgets(view)
    held = [widget for widget in widgets if widget.kind == "cards" and widget.cards]
    advice = advice_rows(state, width)
    prompt = _prompt(state, view, [w for w in widgets if w.kind != "cards"], is_rich)
    prompts = _indented(prompt, width - 2, 2)
    if form := state.form:
        in_form = any(option.card for spot in form.spots for option in spot.field.options)
        hand = [] if in_form else [gap(1) + inline(each, is_rich) for each in held[:1]]
        most = max(height, room // 2 - 1) - len(hand)
        body = padded([*hand, *form_window(form, width, most, is_rich)], 1000)
        body = body[: max(height, body.index(()) if () in body else 0)]
    else:
        body = _hand_and_menu(state, held, width, height, is_rich)
    return [status_rule(state, view, width), *prompts, *body, *advice]


def form_window(form: Draft, width: int, most: int, is_rich: bool) -> list[Row]:
    rows, cursor = form_rows(form, width - 3, is_rich)
    top = window(cursor, len(rows), most)
    shown = rows[top : top + most]
    more = {0: "▲" if top else "", len(shown) - 1: "▼" if top + most < len(rows) else ""}
    return [
        apart(gap(1) + row, say(more.get(y, ""), "dim"), width - 1) for y, row in enumerate(shown)
    ]


def status_rule(state: ScreenState, view: TableView, width: int) -> Row:
    game, story = view.game, state.scrollback
    names = ["you" if seat.id == game.you else seat.name for seat in game.seats if seat.awaited]
    waiting = (
        f"Waiting for {series(sorted(names, key=lambda name: name != 'you'))}" if names else ""
    )
    left = say(waiting, "alert" if state.is_awaited else "")
    if view.lingering:
        left = (
            say(f"{view.lingering} gives you a moment. ") + say("Esc", "accent") + say(" goes on")
        )
    if view.paused:
        left = say("X-card: play is paused", "wrong")
    if story.anchor and story.unread:
        left = joined([left, say(f"{story.unread} new below", "accent")], DOT)
    boxed = {panel.seat for panel in game.panels if panel.position == "table"}
    others = [
        say(f"{titled(each.role)} ", "dim")
        + say(each.name)
        + say(" (you)" if each.seat == game.you else _absence(each), "dim")
        for each in view.people
        if each.seat is not None and each.seat not in boxed and game.started
    ]
    if len(others) > 2:
        others = [
            say(each.name) + say(_absence(each), "dim")
            for each in view.people
            if each.seat is not None and each.seat not in boxed
        ]
    watching = sum(each.seat is None for each in view.people)
    others += [say(f"{watching} watching", "dim")] if watching else []
    left = gap(1) + cropped(left, width // 2) + gap(1) if left else ()
    right = cropped(joined(others, DOT), width - width_of(left) - 8)
    right = gap(1) + right + gap(1) if right else ()
    return apart(say("──", "edge") + left, right + say("──", "edge"), width, "─", "edge")


def _absence(person: Presence) -> str:
    return "" if person.status == "here" else f" ({person.status})"


def advice_rows(state: ScreenState, width: int) -> list[Row]:
    """What will come of Enter, or what came of it. Always one row at least, so nothing jumps."""
    item, draft, completion = state.menu.item, state.draft, state.completion
    if state.message:
        return _message_rows(state.message, width)
    if completion:
        command = completion.command
        usage = say(f"{command.usage} ", "accent") + say(command.help, "dim") if command else ()
        options = [] if command and completion.stem == "/" else completion.words
        prefix = "/" if completion.stem == "/" else ""
        listed = say("  ".join(prefix + word for word in options), "bright")
        rows = wrapped(usage, width - 2, 1 if listed else 2) if usage else []
        rows += wrapped(listed, width - 2, 2 - len(rows)) if listed else []
        return [gap(1) + row for row in rows] or [say(" No command starts like that.", "dim")]
    if draft and (draft.is_open or (item and item.is_action)):
        form = draft.form
        hints = _sentences(form.hints, "") or phrase(
            item.help if item and item.is_action else (), "dim"
        )
        is_blank = any(field.problem and field.value == '""' for field in form.fields)
        refusal = (
            phrase(form.refusal or (), "wrong")
            if not is_blank and (draft.is_open or draft.is_quick)
            else ()
        )
        help = phrase(item.help, "dim") if item and not (draft.is_open or draft.is_quick) else ()
        row = help or joined([refusal, _sentences(form.warnings, "alert"), hints])
    elif item:
        row = phrase(item.refusal, "wrong") if item.refusal else phrase(item.help, "dim")
    else:
        row = ()
    return _indented(row, width - 2, _ADVICE_ROWS)


@shared
def _indented(row: Row, width: int, most: int) -> list[Row]:
    return [gap(1) + each for each in wrapped(row, width, most)]


def _message_rows(message: Message, width: int) -> list[Row]:
    """A line to copy into a shell gets a row to itself, so that it is not broken."""
    parts = [phrase(*message)]
    *lead, last = message.text or (Span("", ""),)
    if last.kind == "copy" and width_of(parts[0]) > width - 2:
        parts = [phrase(tuple(lead), message.style), say(last.text, "alert")]
    return [gap(1) + row for part in parts for row in wrapped(part, width - 1, 2 * _ADVICE_ROWS)]


def _sentences(phrases: Iterable[Phrase], style: str) -> Row:
    return joined(phrase(each, style) for each in phrases)


def _prompt(state: ScreenState, view: TableView, widgets: list[Widget], is_rich: bool) -> Row:
    game, item = view.game, state.menu.item
    if view.paused:
        return say("Talk it over, or just take a breath. Anyone can pick Resume.", "bright")
    if game.finished:
        return say("The game is over. ", "alert") + (
            say("Won by ", "alert") + phrase(game.winners, "alert") + say(".", "alert")
            if game.winners
            else ()
        )
    if state.form:
        is_item = item is not None and item.command == state.form.command
        title = item.label if item and is_item else titled(state.form.form.action)
        return joined(
            [
                say(title, "bold accent"),
                phrase(item.question or () if item and is_item else (), "bright"),
            ],
            DOT,
        )
    question = next((each.question for each in state.menu.items if each.question), None)
    row = joined(inline(widget, is_rich) for widget in widgets)
    if question:
        return phrase(question, "alert")
    if row:
        return row
    if not game.started:
        return say(
            "Start when everyone is here." if view.runs_table else "The game has not started yet.",
            "dim",
        )
    if game.you is None:
        return say("You are watching. Type to talk.", "dim")
    return say("Your move.", "alert") if state.is_awaited else say(titled(game.phase_title), "dim")


def _hand_and_menu(
    state: ScreenState, held: list[Widget], width: int, height: int, is_rich: bool
) -> list[Row]:
    spot = state.draft.spot if state.draft else None
    options = [option for option in (spot.field.options if spot else ()) if option.card]
    shown = []
    for card in (card for widget in held for card in widget.cards):
        option = next((each for each in options if each.card == card.code), None)
        if option is None or spot is None:
            shown.append(cards.Held(card.code, "", card.mark is not None))
            continue
        options.remove(option)
        lies: cards.CardState = "spent" if option.refusal else ""
        if option.word == spot.field.value:
            lies = "lifted"
        shown.append(cards.Held(card.code, lies, card.mark is not None, option.word))
    # The arrows go through the options in their order, so the cards lie in that order too.
    if not any(card.marked for card in shown) and len(held) == 1:
        shown.sort(key=cards.order)
    wanted = max(cards.hand_width(len(shown), height > 4), min(48, width * 2 // 5) if shown else 0)
    room = min(wanted, width - 2 - (_MENU_WIDTH if len(shown) < 11 else _MENU_WIDTH - 10))
    menu = menu_rows(state.menu, state.draft, min(width - room - 2, 60), height, is_rich)
    hand = _hand(tuple(shown), room, height, is_rich)
    return [left + right for left, right in zip(hand, padded(menu, height), strict=True)]


@shared
def _hand(shown: tuple[cards.Held, ...], width: int, height: int, is_rich: bool) -> list[Row]:
    rows = cards.hand(shown, width, height, is_rich) if shown else []
    return beside([([], 1), (rows, width)], height)
