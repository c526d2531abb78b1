"""Meets each session, and sends it where its ssh line asked to go."""

import json
import logging

from dirtyaces_server.client import Client
from dirtyaces_server.errors import UploadError
from dirtyaces_tui.engine.errors import Refusal
from dirtyaces_tui.engine.phrases import plain
from dirtyaces_tui.lines.json_mode import JsonMode
from dirtyaces_tui.lines.line_mode import LineMode
from dirtyaces_tui.table.arrival import arrive, identify
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.commands.rules import file_named
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.schema import StoreError
from dirtyaces_tui.table.text import clean
from dirtyaces_tui.table.visit import Visit
from dirtyaces_tui.ui.app import TableApp

logger = logging.getLogger(__name__)

USAGE = """\
This is a card table, and has no shell. After the host you can write:
  (nothing)             the screen, or with ssh -T plain lines
  ascii                 the screen, drawn in plain letters
  lines                 plain lines, for a screen reader
  json                  JSON lines, for scripts
  export CODE           the story as Markdown
  upload CODE           a rule file, from standard input
  download CODE NAME    a rule file
"""


class Reception:
    def __init__(self, lobby: Lobby) -> None:
        self.lobby = lobby
        self.visits: dict[Client, Visit] = {}

    async def serve(self, client: Client) -> int:
        word, *arguments = clean(client.command or "").split() or [""]
        try:
            if word in ("export", "upload", "download"):
                return await self._errand(client, word, arguments)
            if word not in ("", "ascii", "lines", "json") or arguments:
                client.write_error(USAGE)
                return 0 if word == "help" else 1
            return await self._stay(client, word)
        except (Refusal, StoreError, UploadError) as error:
            if word == "json":
                client.write(json.dumps({"event": "error", "why": str(error)}) + "\n")
            else:
                client.write_error(f"{error}\n")
            return 1
        finally:
            if visit := self.visits.pop(client, None):
                visit.close()

    async def _stay(self, client: Client, mode: str) -> int:
        visit = await arrive(self.lobby, client.login, client.fingerprint, client.address)
        self.visits[client] = visit
        if mode == "json":
            await JsonMode(visit, client).run()
        elif mode == "lines" or not client.has_terminal:
            await LineMode(visit, client).run()
        else:
            if mode == "ascii":
                await visit.send("/table ascii on")
            return await TableApp(visit, client.open_terminal()).serve()
        return 0

    async def _errand(self, client: Client, word: str, arguments: list[str]) -> int:
        if not (arguments and is_code_shaped(arguments[0])) and is_code_shaped(client.login):
            arguments = [client.login, *arguments]
        if not 1 <= len(arguments) <= (2 if word == "download" else 1):
            client.write_error(USAGE)
            return 1
        visit = await identify(self.lobby, client.login, client.fingerprint, client.address)
        self.visits[client] = visit
        table = await self.lobby.find(arguments[0], visit.person, client.address)
        if not table.record.member(visit.person.id):
            advice = "" if client.fingerprint else " A guest comes by their rejoin line."
            raise Refusal("table", f"You are not at that table.{advice}")
        visit.enter(table)
        if word == "export":
            async for part in visit.export():
                client.write(part)
                await client.drain()
        elif word == "download":
            own = list(table.own_rules)
            if not arguments[1:] and len(own) != 1:
                raise Refusal("rules", "Name the file after the code. /source lists them.")
            client.write(file_named(table, (arguments[1:] or own)[0]))
        else:
            reply = await visit.upload(await client.read_all())
            lines = [plain(each.text) for each in reply.page[1:]] or [plain(reply.text)]
            (client.write if reply.ok else client.write_error)("\n".join(lines) + "\n")
            return 0 if reply.ok else 1
        return 0
