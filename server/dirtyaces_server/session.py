"""Runs `serve` for one SSH channel, and ends the channel when it returns.

A request for a shell or a command only ever reaches `serve`. Subsystems, sftp among them, are
refused because asyncssh refuses whatever is not switched on here.
"""

import asyncio
import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

import asyncssh

from dirtyaces_server.client import Client, PseudoTerminal
from dirtyaces_server.input import Input
from dirtyaces_server.output import Output
from dirtyaces_tui.table.crashes import log_crash

if TYPE_CHECKING:
    from dirtyaces_server.connection import Connection

logger = logging.getLogger(__name__)

# How long `serve` has to return by itself once its client has gone, before it is cancelled.
GRACE_SECONDS = 5.0
CRASH_NOTICE = "Sorry: your session hit a fault in this program and has closed. Connect again."


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(self, connection: "Connection") -> None:
        self._connection = connection
        self._house = connection.house
        self._pty: PseudoTerminal | None = None
        self._task: asyncio.Task[None] | None = None
        self._grace: asyncio.TimerHandle | None = None
        self._window_is_full = False
        self.is_over = False
        self.channel: asyncssh.SSHServerChannel[bytes] | None = None
        self.client: Client | None = None

    def connection_made(self, channel: asyncssh.SSHServerChannel[bytes]) -> None:
        self.channel = channel
        self._input = Input(channel)

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self._pty = PseudoTerminal(term_type, *term_size[:2])
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        connection, limits = self._connection, self._house.limits
        channel = cast(asyncssh.SSHServerChannel[bytes], self.channel)
        self.client = Client(
            fingerprint=connection.fingerprint,
            login=channel.get_extra_info("username"),
            command=channel.get_command(),
            address=connection.address,
            limits=limits,
            input=self._input,
            output=Output(
                channel, connection.transport, limits.output_backlog, connection.overflowed
            ),
            pty=self._pty,
            environment={
                name.decode("latin-1"): value.decode("latin-1")
                for name, value in channel.get_environment_bytes().items()
            },
        )
        self.update_flow()
        connection.update_deadline()
        self._task = asyncio.create_task(self._serve(self.client, channel))
        self._house.serving.add(self._task)
        self._task.add_done_callback(self._house.serving.discard)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._input.add(data)

    def eof_received(self) -> bool:
        self._input.end(complete=True)
        # Stay open, to answer what has been sent.
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.client:
            self.client.resize(width, height)
        elif self._pty:
            self._pty.columns, self._pty.rows = width, height

    def pause_writing(self) -> None:
        self._window_is_full = True
        self.update_flow()

    def resume_writing(self) -> None:
        self._window_is_full = False
        self.update_flow()

    def update_flow(self) -> None:
        if self.client and not self.is_over:
            self.client.set_backed_up(self._window_is_full or self._connection.is_jammed)

    def connection_lost(self, error: Exception | None) -> None:
        self._hang_up(keep_input=True)
        self._connection.session_ended(self)

    def dismiss(self, reason: str) -> None:
        """Restore the terminal, say why, and close, whatever `serve` is doing."""
        self._hang_up(keep_input=False)
        if self.client:
            self.client.write_error(f"{reason}\n")
        if self.channel:
            self.channel.exit(1)

    def _hang_up(self, *, keep_input: bool) -> None:
        self.is_over = True
        if self.client:
            self.client.hang_up(keep_input=keep_input)
        if self._task and not self._grace:
            self._grace = asyncio.get_running_loop().call_later(GRACE_SECONDS, self._task.cancel)

    async def _serve(self, client: Client, channel: asyncssh.SSHServerChannel[bytes]) -> None:
        status = 1
        try:
            status = await self._house.serve(client)
        except Exception as error:
            log_crash(logger, f"The session from {client.address}", error)
            client.hang_up(keep_input=False)
            client.write_error(f"{CRASH_NOTICE}\n")
        finally:
            self._task = None
            if self._grace:
                self._grace.cancel()
            self._hang_up(keep_input=False)
            channel.exit(status)
            self._house.collector.note_departure()
