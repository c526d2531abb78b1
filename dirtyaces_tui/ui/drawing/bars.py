"""The rows that run across the screen: the title, a phone's tabs, and the keys."""

from __future__ import annotations

from dirtyaces_tui.engine.public.views import Widget
from dirtyaces_tui.table.views import Tab, TableView
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.drawing.panel_lines import DOT, inline
from dirtyaces_tui.ui.model import keys
from dirtyaces_tui.ui.model.screen_state import ScreenState
from dirtyaces_tui.ui.rows import Row, apart, fitted, gap, joined, say, styled, width_of

_TABS: tuple[Tab, ...] = ("story", "table", "sheets", "notes")
# With less room than this, a title says nothing.
_LEAST_TITLE = 8


def title_bar(view: TableView, width: int, is_rich: bool) -> Row:
    panels = view.game.panels if view.game.started else ()
    widgets = [each for panel in panels if panel.position == "header" for each in panel.widgets]
    return _title_bar(view.game_title, view.scene or view.title, width, is_rich, *widgets)


@shared
def tab_bar(current: Tab | None, width: int, has_news: bool) -> Row:
    """`has_news`: something has been said since they turned from the story."""

    def label(tab: Tab) -> Row:
        if tab == current:
            return say(f"[{tab.title()}]", "chosen")
        if tab == "story" and has_news:
            return say(" Story●", "alert")
        return say(f" {tab.title()} ")

    tabs = [styled(label(tab), target=("send", f"/table view {tab}")) for tab in _TABS]
    card = say(" X-card ", "wrong", ("key", "f4"))
    return styled(apart(joined(tabs, gap(1) if width > 44 else ()), card, width), "bar")


def key_bar(state: ScreenState, width: int, is_editing: bool, has_tabs: bool) -> Row:
    shown = _keys(state, is_editing, has_tabs)
    # At a table the X-card is always in sight, here or among the tabs.
    if state.view and not has_tabs and keys.X_CARD not in shown:
        shown += (keys.X_CARD,)
    return _key_bar(shown, width, has_tabs)


@shared
def _title_bar(game: str, title: str, width: int, is_rich: bool, *widgets: Widget) -> Row:
    for pips, between in ((15, 3), (0, 3), (0, 2)):
        right = joined((inline(widget, is_rich, pips) for widget in widgets), gap(between))
        if width_of(right) <= width - 28:
            break
    room = width - width_of(right) - 3
    left = joined([say(game, "bold accent"), say(title, "bright")], DOT)
    if width_of(left) > room:
        left = say(title, "bold accent")
    if room < _LEAST_TITLE:
        return styled(fitted(gap(1) + right, width), "bar")
    return styled(apart(gap(1) + left, right + gap(1), width), "bar")


def _keys(state: ScreenState, is_editing: bool, has_tabs: bool) -> tuple[keys.Key, ...]:
    """The most needed first, since the last may not fit."""
    draft = state.draft
    spot = draft.spot if draft else None
    if state.visit.is_invited:
        return (keys.Key("Enter", "sit down", "enter"), keys.ASCII, keys.QUIT)
    if state.page:
        return (keys.BACK, keys.UP, keys.DOWN, keys.COMMANDS)
    if (state.input_rows > 1 or (state.has_prose and not state.completion)) and not state.form:
        return (keys.SEND, keys.NEW_LINE, keys.X_CARD, keys.BACK, keys.HELP)
    if state.completion:
        return (keys.COMPLETE, keys.SEND, keys.BACK, keys.HELP)
    if state.form:
        ticks = (keys.TICK,) if spot and spot.field.shape == "several" else ()
        change = () if is_editing else (keys.CHANGE,)
        goes_on = state.form.has_typed and spot != state.form.spots[-1]
        enter = keys.ONWARD if goes_on else keys.SEND
        if has_tabs:
            return (enter, keys.BACK, keys.HELP)
        return (keys.FIELDS, *change, *ticks, enter, keys.BACK, keys.HELP)
    if state.view is None:
        return (keys.ACTIONS, keys.DO, keys.COMMANDS, keys.HELP, keys.ASCII, keys.QUIT)
    bookkeeping = keys.LESS if state.scrollback.shows_bookkeeping else keys.MORE
    if state.scrollback.anchor:
        return (keys.LATEST, keys.UP, keys.DOWN, bookkeeping, keys.COMMANDS)
    if has_tabs:
        return (keys.DO, keys.EARLIER, bookkeeping, keys.HELP, keys.ASCII)
    choosing: tuple[keys.Key, ...] = (keys.CHOICE,) if spot else ()
    if draft and spot and draft.words_are_next:
        choosing += (keys.WORDS,)
    elif draft and spot and len(draft.spots) > 1:
        choosing += (keys.NEXT,)
    room = keys.TABLE if state.tab == "story" else keys.STORY
    return (
        keys.ACTIONS,
        *choosing,
        keys.DO,
        keys.HELP,
        keys.X_CARD,
        room,
        keys.SHEETS,
        bookkeeping,
        keys.EARLIER,
        keys.COMMANDS,
        keys.ASCII,
    )


@shared
def _key_bar(shown: tuple[keys.Key, ...], width: int, is_tapped: bool) -> Row:
    """A phone has few of these keys, so there each is a button, and the rest are left out."""
    row: Row = ()
    for key in shown:
        target = ("key", key.name) if key.name else ()
        part = gap(1) + say(key.shown, "bold accent", target) + say(f" {key.brief} ", "", target)
        if is_tapped:
            part = gap(1) + say(f"[{key.brief}]", "accent", target) if target else ()
        if width_of(row + part) <= width:
            row += part
    return styled(fitted(row, width), "bar")
