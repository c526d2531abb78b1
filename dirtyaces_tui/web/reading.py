"""What is laid over the table: pages to read, the sheets, the menu, the files and the editor."""

from __future__ import annotations

from itertools import groupby
from typing import assert_never

from markupsafe import Markup

from dirtyaces_tui.engine.public.phrases import Paragraph, ParagraphStyle
from dirtyaces_tui.table.views import TableView
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.drawing.cast import Cast
from dirtyaces_tui.web import board
from dirtyaces_tui.web.markup import NOTHING, joined, macro
from dirtyaces_tui.web.state import PageState


def reading(state: PageState, cast: Cast | None) -> Markup:
    view, page = state.view, state.page
    if view and state.overlay:
        return macro("reading", "framed")(state.overlay, _overlay(state, view))
    if page is None:
        return NOTHING
    if view and cast and not page.paragraphs:
        body = macro("reading", "sheets")(board.boxes(view, cast) if view.game.started else [])
    else:
        is_notebook = view is not None and page.tab == "notes"
        body = _paragraphs(tuple(page.paragraphs), view.entry_names if view else ())
        body += macro("reading", "notebook_tools")() if is_notebook else NOTHING
    return macro("reading", "framed")(page.tab or "page", body)


def _overlay(state: PageState, view: TableView) -> Markup:
    match state.overlay:
        case "menu":
            return macro("reading", "menu")(view, state.scrollback.shows_bookkeeping)
        case "invite":
            return macro("reading", "invite")(board.invitation(view.link, view.invitation))
        case "files":
            return macro("reading", "files")(view, state.code)
        case "editor":
            return macro("reading", "editor")(state.source, state.report, *state.names)
        case "":
            return NOTHING
        case _:
            assert_never(state.overlay)


@shared
def _paragraphs(page: tuple[Paragraph, ...], entry_names: tuple[str, ...]) -> Markup:
    runs = groupby(page, lambda each: each.style)
    return joined(_run(style, list(run), entry_names) for style, run in runs)


def _run(style: ParagraphStyle, run: list[Paragraph], entry_names: tuple[str, ...]) -> Markup:
    match style:
        case "title":
            return macro("reading", "titles")(run)
        case "heading":
            return macro("reading", "headings")(run)
        case "prose" | "text" | "line" | "speech" | "fault":
            return macro("reading", "texts")(run)
        case "code":
            return macro("reading", "code")(run)
        case "entry":
            return macro("reading", "entries")(run, entry_names)
        case _:
            assert_never(style)
