"""Looking things up: help, who is here, and the story so far."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import Paragraph, paragraph
from dirtyaces_tui.english import humanised
from dirtyaces_tui.table.commands.registry import COMMANDS, GROUPS, command, misused
from dirtyaces_tui.table.live import history
from dirtyaces_tui.table.log import NOTES, Line, lead_in, line_as_json
from dirtyaces_tui.table.views import Reply

if TYPE_CHECKING:
    from dirtyaces_tui.table.visit import Visit

_MOST_LINES = 500


@command("/help [COMMAND]", "List the commands, or explain one.", "You")
async def help_page(visit: Visit, rest: str) -> Reply:
    offered = visit.commands()
    if name := rest.removeprefix("/").lower():
        found = [each for each in offered if each.name in (name, f"table {name}")]
        if not found:
            raise visit.unknown_command(name)
        return Reply(page=[paragraph("entry", each.help, each.usage) for each in found])
    page = [paragraph("title", "Commands")]
    page.append(paragraph("text", "A line that starts with / is a command. Any other is speech."))
    for group in GROUPS:
        names = [each.name for each in COMMANDS.values() if each.group == group]
        entries = [e for e in offered if not e.of_game and e.name.removeprefix("table ") in names]
        page += [paragraph("heading", group)] if entries else []
        page += [paragraph("entry", each.help, each.usage) for each in entries]
    if visit.table:
        page.append(paragraph("text", "For the game's own commands: /moves, or /rules for all."))
    return Reply(page=page, data={"commands": [each.usage for each in offered]}, request="help")


@command("/table COMMAND", "Reach one of these when the game has an action of its name.", "You")
async def table_command(visit: Visit, rest: str) -> Reply:
    raise misused("table")


@command("/who", "See who is at the table.", "Play", "table")
async def who(visit: Visit, rest: str) -> Reply:
    view = await visit.view()
    people = view.people if view else ()
    page = [paragraph("entry", f"{humanised(p.role)}, {p.status}", p.name) for p in people]
    listed = [{"name": p.name, "role": p.role, "status": p.status} for p in people]
    return Reply(page=[paragraph("title", "At the table"), *page], data={"people": listed})


@command("/invite", "Show the line that brings a friend here.", "Tables", "table")
async def invite(visit: Visit, rest: str) -> Reply:
    code = visit.own_table().record.code
    if not (line := visit.lobby.ssh_line(code)):
        raise Refusal("table", "This table is on your own machine. To host one: dirtyaces-server")
    return Reply.saying(f"Friends join with: {line}", code=code)


@command("/history [COUNT] [before NUMBER]", "Read the story so far.", "Story", "table")
async def show_history(visit: Visit, rest: str) -> Reply:
    count, _, before = (part.strip() for part in rest.partition("before"))
    if not all(
        part.isascii() and part.isdigit() and len(part) < 10 for part in (count, before) if part
    ):
        raise misused("history")
    wanted = max(1, min(_MOST_LINES, int(count or 20)))
    lines = await visit.lines_before(int(before) if before else None, wanted)
    reply = _lines("The story", lines, "Nothing yet.")
    if lines and lines[0].number > 1:
        reply.page.append(paragraph("text", f"Earlier: /history {wanted} before {lines[0].number}"))
    return reply


@command("/search WORDS", "Find lines in the story.", "Story", "table")
async def search(visit: Visit, rest: str) -> Reply:
    if not rest:
        raise misused("search")
    lines = await history.search(visit.own_table(), visit.reader(), rest, _MOST_LINES)
    reply = _lines(f"Lines with {rest}", lines, "No line has those words.")
    return Reply(page=reply.page, data=reply.data, request="search" if lines else "")


@command("/notes", "Read your notes, and the shared ones.", "Story", "table")
async def notes(visit: Visit, rest: str) -> Reply:
    lines = await history.search(visit.own_table(), visit.reader(), "", _MOST_LINES, NOTES)
    return _lines("Notes", lines, "None yet. Write one with /table note, or /share")


@command("/export", "Show how to save the story as Markdown.", "Story", "table")
async def export(visit: Visit, rest: str) -> Reply:
    line = visit.lobby.ssh_line(visit.rejoin_token or "me")
    if not line:
        raise Refusal("table", "A practice table on your own machine keeps no story.")
    return Reply.saying(f"In a shell: {line} export {visit.own_table().record.code} > story.md")


def _lines(title: str, lines: list[Line], otherwise: str) -> Reply:
    page = [Paragraph("line", line.text, lead_in(line)) for line in lines]
    page = [paragraph("title", title), *(page or [paragraph("text", otherwise)])]
    return Reply(page=page, data={"lines": [line_as_json(line) for line in lines]})
