"""Joins the walk of the story to the format that was asked for."""

from __future__ import annotations

from collections.abc import AsyncIterator
from functools import partial

from dirtyaces_tui.table.export import html, markdown
from dirtyaces_tui.table.export.blocks import ExportOptions
from dirtyaces_tui.table.export.walk import walk
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.store.records import Person


async def exported(table: Table, person: Person, options: ExportOptions) -> AsyncIterator[str]:
    written = partial(html.written, colours={}) if options.html else markdown.written
    async for blocks in walk(table, person.id, options, person.preferences.zone):
        yield "".join(map(written, html.run_on(blocks) if options.html else blocks))
    if options.html:
        yield html.ENDING
