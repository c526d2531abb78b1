"""Before the game: the lobby, the question of a name, and the wait for the others."""

from __future__ import annotations

from dirtyaces_tui.english import humanised
from dirtyaces_tui.table.views import TableView
from dirtyaces_tui.ui.drawing import cards
from dirtyaces_tui.ui.drawing.menus import menu_rows
from dirtyaces_tui.ui.drawing.own_seat import advice_rows, form_window
from dirtyaces_tui.ui.model.screen_state import ScreenState
from dirtyaces_tui.ui.rows import Row, centred, fitted, flowed, gap, padded, say, styled, wrapped

_ACES = tuple(cards.Held(code) for code in ("AH", "AD", "AC", "AS"))
_COLUMN = 78


def lobby(state: ScreenState, width: int, height: int, is_rich: bool) -> list[Row]:
    form, invited = state.form, state.visit.is_invited
    column = _COLUMN if form else 60
    if invited:
        body = [
            centred(say("You are invited to a table.", "bright"), column),
            (),
            centred(say("What shall the others call you? Type it below.", "alert"), column),
            (),
            *wrapped(say(state.lobby.notice, "wrong"), column),
        ]
        advice = advice_rows(state, column) if state.message else []
    else:
        advice = advice_rows(state, column)
        item, room = state.menu.item, height - 8 - len(advice)
        if form:
            title = say(f" {item.label if item else ''}", "bold accent")
            body = [title, (), *form_window(form, column, room, is_rich)]
        else:
            welcome = say(f"Welcome, {state.lobby.you}. ", "bright")
            titles = wrapped(welcome + say(state.lobby.notice, "alert"), column - 1)
            menu = menu_rows(state.menu, None, column, room - 3 - len(titles), is_rich)
            body = [*(gap(1) + row for row in titles), (), *menu]
    banner = _banner(width, is_rich, is_tall=height >= 30 or not form)
    rows = [*banner, (), *(gap((width - column) // 2) + row for row in (*body, (), *advice))]
    return padded(rows, height)


def waiting_room(view: TableView, width: int) -> list[Row]:
    people = [
        say(each.name, "bold bright")
        + say(
            f" {humanised(each.role)}{'' if each.status == 'here' else f', {each.status}'}", "dim"
        )
        for each in view.people
    ]
    rows: list[Row] = [(), *flowed(people, width - 4, gap(4))[:3], ()]
    if view.invitation:
        rows += [
            say("Friends join with this line:", "dim"),
            *wrapped(say(view.invitation, "alert"), width),
            (),
        ]
    return [centred(row, width) for row in rows]


def _banner(width: int, is_rich: bool, is_tall: bool) -> list[Row]:
    name = say("D I R T Y   A C E S   T U I", "bold accent")
    rows: list[Row] = [(), name, ()]
    if is_tall:
        aces = cards.hand(_ACES, 32, 6, is_rich)[:5]
        rows = [(), *aces, name, say("A card table for story games", "dim"), ()]
    return [styled(fitted(centred(row, width), width), "felt") for row in rows]
