"""Puts the whole screen together, for any size of terminal."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from dirtyaces_tui.engine.public.views import Widget
from dirtyaces_tui.table.log import Line
from dirtyaces_tui.table.views import TableView
from dirtyaces_tui.ui.drawing import board, lobby
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.drawing.own_seat import advice_rows, console, status_rule
from dirtyaces_tui.ui.drawing.pages import page_rows
from dirtyaces_tui.ui.drawing.panel_lines import DOT, inline
from dirtyaces_tui.ui.drawing.story import line_rows, ruled
from dirtyaces_tui.ui.model import keys
from dirtyaces_tui.ui.model.screen_state import Page, ScreenState
from dirtyaces_tui.ui.rows import (
    Pane,
    Row,
    apart,
    centred,
    fitted,
    gap,
    joined,
    padded,
    say,
    styled,
    width_of,
    wrapped,
)

SMALLEST = (80, 24)
# From this width the story has a column of its own.
_WIDE = 120
_LEAST_STORY = 3


class ScreenLayout(NamedTuple):
    """Everything above the input line, the footer below it, and what scrolling needs to know."""

    panes: list[Pane]
    footer: Row = ()
    reading_height: int = 1
    story_grows: bool = False
    draw_line: Callable[[Line], list[Row]] = lambda line: []


def draw(
    state: ScreenState, width: int, height: int, is_rich: bool, is_editing: bool
) -> ScreenLayout:
    view, room = state.view, height - 1 - state.input_rows
    if width < SMALLEST[0] or height < SMALLEST[1]:
        return ScreenLayout([Pane(0, 0, width, padded(_too_small(width, height), max(0, room)))])
    footer = _footer(_keys(state, is_editing), width)
    if state.page:
        top = [_header(view, width, is_rich)] if view else []
        below = [status_rule(state, view, width)] if view else []
        below += advice_rows(state, width) if state.message or state.completion else []
        tall = room - len(top) - len(below)
        rows = [*top, *_page(state.page, view, width, tall, is_rich), *below]
        return ScreenLayout([Pane(0, 0, width, rows)], footer, tall)
    if view is None:
        return ScreenLayout([Pane(0, 0, width, lobby.lobby(state, width, room, is_rich))], footer)
    return _table(state, view, width, height, is_rich)._replace(footer=footer)


def _table(
    state: ScreenState, view: TableView, width: int, height: int, is_rich: bool
) -> ScreenLayout:
    top = [_header(view, width, is_rich)]
    if view.notice:
        top += [gap(1) + row for row in wrapped(say(view.notice, "wrong"), width - 2, 2)]
    bottom = console(state, view, width, height, is_rich)
    room = height - 1 - state.input_rows - len(top) - len(bottom)
    is_wide = width >= _WIDE
    story_width = min(width - 80, max(40, width * 2 // 5), 90) if is_wide else width
    board_width = width - story_width if is_wide else width
    draw_line = _line_drawer(state, view, story_width)
    if is_wide:
        felt = _felt(state, view, board_width, room, is_rich, roomy=True)
        felt = felt + [gap(board_width, "felt")] * (room - len(felt))
        story = padded(state.scrollback.column(room, draw_line), room)
        middle = [
            Pane(0, len(top), board_width, felt),
            Pane(board_width, len(top), story_width, story),
        ]
    else:
        most = min(max(1, room - (0 if state.form else _LEAST_STORY)), max(10, room * 3 // 5))
        felt = (
            []
            if state.scrollback.anchor
            else _felt(state, view, width, most, is_rich, height >= 40)
        )
        story = _from_foot(state.scrollback.rows(room - len(felt), draw_line), room - len(felt))
        middle = [Pane(0, len(top), width, felt + story)]
    below = len(top) + len(middle[0].rows)
    panes = [Pane(0, 0, width, top), *middle, Pane(0, below, width, bottom)]
    return ScreenLayout(panes, (), room, not is_wide, draw_line)


def _felt(
    state: ScreenState, view: TableView, width: int, height: int, is_rich: bool, roomy: bool
) -> list[Row]:
    if not view.game.started:
        return [board.on_felt(row, width) for row in lobby.waiting_room(view, width)[-height:]]
    rows, state.shelf = board.board(view, width, height, is_rich, roomy, state.shelf)
    return rows


def _from_foot(rows: list[Row], height: int) -> list[Row]:
    return [*[()] * (height - len(rows)), *rows] if height > 0 else []


def _line_drawer(state: ScreenState, view: TableView, width: int) -> Callable[[Line], list[Row]]:
    story = state.scrollback
    voices = {each.name: index for index, each in enumerate(view.people)}
    first_missed = (
        next((line.number for line in story.lines if line.number in story.missed), None)
        if story.missed
        else None
    )

    def draw_line(line: Line) -> list[Row]:
        is_fresh = line.kind == "game" and line.number >= story.fresh_from
        rows = line_rows(line, width, voices.get(line.speaker, len(line.speaker)), is_fresh)
        if line.number == first_missed:
            return [*ruled(say("While you were away", "accent"), width), *rows]
        return rows

    return draw_line


def _header(view: TableView, width: int, is_rich: bool) -> Row:
    panels = view.game.panels if view.game.started else ()
    widgets = [each for panel in panels if panel.position == "header" for each in panel.widgets]
    return _title_bar(view.game_title, view.scene or view.title, width, is_rich, *widgets)


@shared
def _title_bar(game: str, title: str, width: int, is_rich: bool, *widgets: Widget) -> Row:
    for pips in (15, 0):
        right = joined((inline(widget, is_rich, pips) for widget in widgets), gap(3))
        if width_of(right) <= width - 28:
            break
    left = joined([say(game, "bold accent"), say(title, "bright")], DOT)
    return styled(apart(gap(1) + left, right + gap(1), width), "bar")


def _page(page: Page, view: TableView | None, width: int, height: int, is_rich: bool) -> list[Row]:
    if page.paragraphs or view is None:
        rows = _laid_out(tuple(page.paragraphs), width - 1)
    else:
        rows = board.sheets(view, width - 1, is_rich) if view.game.started else []
        rows = rows or [(), centred(say("There is nothing on the table yet.", "dim"), width)]
    page.top = top = max(0, min(page.top, len(rows) - height))
    shown = padded(rows[top : top + height], height)
    if len(rows) <= height:
        return shown
    thumb = top * (height - 1) // (len(rows) - height)
    bar = [say("┃", "accent") if y == thumb else say("│", "dim") for y in range(height)]
    return [fitted(row, width - 1) + edge for row, edge in zip(shown, bar, strict=True)]


_laid_out = shared(page_rows)


def _keys(state: ScreenState, is_editing: bool) -> tuple[keys.Key, ...]:
    draft = state.draft
    spot = draft.spot if draft else None
    if state.visit.is_invited:
        return (keys.Key("Enter", "sit down", "enter"), keys.ASCII, keys.QUIT)
    if state.page or state.scrollback.anchor:
        return (
            keys.SCROLL if state.page else keys.Key("PgUp PgDn", "scroll"),
            keys.BACK,
            keys.COMMANDS,
        )
    if state.completion:
        return (keys.COMPLETE, keys.SEND, keys.BACK, keys.HELP)
    if state.form:
        ticks = (keys.TICK,) if spot and spot.field.shape == "several" else ()
        change = () if is_editing else (keys.CHANGE,)
        goes_on = state.form.has_typed and spot != state.form.spots[-1]
        enter = keys.ONWARD if goes_on else keys.SEND
        return (keys.FIELDS, *change, *ticks, enter, keys.BACK, keys.HELP)
    if state.view is None:
        return (keys.ACTIONS, keys.DO, keys.COMMANDS, keys.HELP, keys.ASCII, keys.QUIT)
    choosing: tuple[keys.Key, ...] = (keys.CHOICE,) if spot else ()
    choosing += (keys.NEXT,) if draft and spot and len(draft.spots) > 1 else ()
    return (
        keys.ACTIONS,
        *choosing,
        keys.DO,
        keys.HELP,
        keys.SHEETS,
        keys.X_CARD,
        keys.STORY,
        keys.COMMANDS,
        keys.ASCII,
    )


@shared
def _footer(shown: tuple[keys.Key, ...], width: int) -> Row:
    row: Row = ()
    for key in shown:
        target = ("key", key.name) if key.name else ()
        part = gap(1) + say(key.shown, "bold accent", target) + say(f" {key.brief} ", "", target)
        if width_of(row + part) <= width:
            row += part
    return styled(fitted(row, width), "bar")


def _too_small(width: int, height: int) -> list[Row]:
    text = (
        f"This window is {width}x{height}, and the table needs {SMALLEST[0]}x{SMALLEST[1]}. "
        "Make it larger, or connect with ssh -T for plain lines."
    )
    return wrapped(say(text, "alert"), width)
