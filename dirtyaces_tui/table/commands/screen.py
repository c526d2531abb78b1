"""What changes only the screen. Each has a key too, but a phone has few keys."""

from __future__ import annotations

from typing import get_args

from dirtyaces_tui.engine.public.phrases import plain, words
from dirtyaces_tui.links import LINK
from dirtyaces_tui.table.commands.profile import keep_preferences
from dirtyaces_tui.table.commands.registry import command, misused, switched
from dirtyaces_tui.table.live import history
from dirtyaces_tui.table.views import Reply, Tab, links_page
from dirtyaces_tui.table.visitor import Visitor

_MOST_LINES = 20
# The screen does as it is asked, so only those without one are told this.
_NO_SCREEN = words("That changes only the full screen, which you are not using.")


@command("/view story|table|sheets|notes|keys", "Choose what the screen shows.", "You")
async def view(visitor: Visitor, rest: str) -> Reply:
    begun = [tab for tab in get_args(Tab) if rest and tab.startswith(rest.lower())]
    if len(begun) != 1:
        raise misused("view")
    if begun[0] != "keys":
        visitor.own_table()
    return Reply(text=_NO_SCREEN, request="view", line=begun[0])


@command("/bookkeeping on|off", "Show or hide the game's small print.", "Story", "table")
async def bookkeeping(visitor: Visitor, rest: str) -> Reply:
    wanted = switched("bookkeeping", rest, visitor.person.preferences.bookkeeping)
    await keep_preferences(visitor, bookkeeping=wanted)
    return Reply(text=_NO_SCREEN, request="bookkeeping", line="on" if wanted else "off")


@command("/links", "Show the latest links in the story, whole, to copy.", "Story", "table")
async def links(visitor: Visitor, rest: str) -> Reply:
    lines = await history.search(visitor.own_table(), visitor.reader(), "://", _MOST_LINES)
    found = [link for line in reversed(lines) for link in LINK.findall(plain(line.text))]
    return Reply(page=links_page(found), data={"links": found})
