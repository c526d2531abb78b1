"""Sends each client where its command asks: to a screen, to lines, or to a file transfer."""

import json
import logging

from dirtyaces_server.client.client import Client
from dirtyaces_server.errors import UploadError
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.lines.json_mode import JsonMode
from dirtyaces_tui.lines.line_mode import LineMode
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.live.house_rules import file_named
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.sanitize import clean
from dirtyaces_tui.table.store.records import StoreError
from dirtyaces_tui.table.visit import Visit, arrive, identify
from dirtyaces_tui.ui.app import TableApp

logger = logging.getLogger(__name__)

_LONGEST_COMMAND = 500
KEY_FAILED = (
    "Your ssh key was offered and failed, so you are a guest, without that key's seats. "
    "Check its passphrase or your agent, and connect again."
)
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


class Router:
    def __init__(self, lobby: Lobby) -> None:
        self.lobby = lobby
        self.visits: dict[Client, Visit] = {}

    async def serve(self, client: Client) -> int:
        word, *arguments = clean((client.command or "")[:_LONGEST_COMMAND]).split() or [""]
        if client.key_failed:
            client.write_error(f"{KEY_FAILED}\n")
        try:
            if word in ("export", "upload", "download"):
                return await self._transfer(client, word, arguments)
            if word not in ("", "ascii", "lines", "json") or arguments:
                client.write_error(USAGE)
                return 0 if word == "help" else 1
            return await self._converse(client, word)
        except (Refusal, StoreError, UploadError) as error:
            if word == "json":
                client.write(json.dumps({"event": "error", "why": str(error)}) + "\n")
            else:
                client.write_error(f"{error}\n")
            return 1
        finally:
            if visit := self.visits.pop(client, None):
                visit.close()
                logger.info("Left: %s", _described(client))

    async def _converse(self, client: Client, mode: str) -> int:
        visit = await arrive(self.lobby, client.login, client.fingerprint, client.address)
        is_screen = mode in ("", "ascii") and client.has_terminal
        self._note_arrival(client, visit, "a screen" if is_screen else mode or "lines")
        if is_screen:
            # On a screen, what was written before it opened is hidden until it closes.
            if client.key_failed:
                visit.parting = KEY_FAILED
            if mode == "ascii":
                await visit.send("/table ascii on")
            return await TableApp(visit, client.open_terminal()).serve()
        await (JsonMode if mode == "json" else LineMode)(visit, client).run()
        # What was written to a link that had died is still to be caught up on.
        if client.ended_its_input:
            await visit.note_all_read()
        return 0

    def _note_arrival(self, client: Client, visit: Visit, purpose: str) -> None:
        self.visits[client] = visit
        logger.info("Came: %s, for %s", _described(client), purpose)

    async def _transfer(self, client: Client, word: str, arguments: list[str]) -> int:
        if not (arguments and is_code_shaped(arguments[0])) and is_code_shaped(client.login):
            arguments = [client.login, *arguments]
        if not 1 <= len(arguments) <= (2 if word == "download" else 1):
            client.write_error(USAGE)
            return 1
        visit = await identify(self.lobby, client.login, client.fingerprint, client.address)
        self._note_arrival(client, visit, word)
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
            own = {name: each.sources[0].text for name, each in table.own_rules.items()}
            if not arguments[1:] and len(own) != 1:
                raise Refusal("rules", "Name the file after the code. /source lists them.")
            name = (arguments[1:] or [*own])[0]
            # What was last sent, even while an older version of it is in force.
            client.write(own.get(name.removesuffix(".rules")) or await file_named(table, name))
        else:
            reply = await visit.upload(await client.read_all())
            lines = [plain(each.text) for each in reply.page[1:]] or [plain(reply.text)]
            (client.write if reply.ok else client.write_error)("\n".join(lines) + "\n")
            return 0 if reply.ok else 1
        return 0


def _described(client: Client) -> str:
    """Names a client for the log. Never by its login, which may be a code or a token."""
    return f"{client.fingerprint or 'a guest'} at {client.address}"
