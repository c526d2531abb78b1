"""One SSH connection: its time to log in, its sessions, and its end.

Forwarding of ports and sockets is refused because asyncssh refuses whatever is not switched on.
"""

import asyncio
import logging
from collections.abc import Callable

import asyncssh

from dirtyaces_server.house import House
from dirtyaces_server.identity import Identity
from dirtyaces_server.session import Session

logger = logging.getLogger(__name__)

BANNED = "You are banned from this server."
NOT_LISTED = "This server admits only listed keys. Send its host your public key."
# How long a dismissed client has to take its last bytes and hang up by itself.
PARTING_SECONDS = 2.0
_MOST_ENVIRONMENT_BYTES = 16_384
_MOST_DEFERRED_PACKETS = 4096


class Connection(Identity):
    def __init__(
        self,
        house: House,
        address: str,
        transport: asyncio.Transport,
        ended: Callable[["Connection"], None],
    ) -> None:
        super().__init__(address, house.allow_list)
        self.house = house
        self.transport = transport
        self.sessions: list[Session] = []
        self.is_jammed = False
        self._ended = ended
        self._deadline: asyncio.TimerHandle | None = None
        self._is_ending = False

    def connection_made(self, ssh: asyncssh.SSHServerConnection) -> None:
        self._ssh = ssh
        self.update_deadline()

    def connection_lost(self, error: Exception | None) -> None:
        self._is_ending = True
        self._set_deadline(None)
        self._ended(self)

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        admitted = super().get_kbdint_challenge(username, lang, submethods)
        if not admitted:
            self.dismiss(NOT_LISTED)
        return admitted

    def auth_completed(self) -> None:
        super().auth_completed()
        # Only now, since a client whose key is refused would go on to come in as a guest.
        if self.house.banned(self.fingerprint, self.address):
            self.dismiss(BANNED)

    def session_requested(self) -> Session:
        most = self.house.limits.channels_per_connection
        # A session that is over lingers until the client confirms it, which it need never do.
        live = sum(not session.is_over for session in self.sessions)
        if self._is_ending or live >= most or len(self.sessions) >= 2 * most:
            reason = "Closing." if self._is_ending else f"One connection may hold {most} sessions."
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, reason)
        self.sessions.append(Session(self))
        return self.sessions[-1]

    def session_ended(self, session: Session) -> None:
        self.sessions.remove(session)
        self.update_deadline()

    def update_deadline(self) -> None:
        """A connection that serves nobody may hold its place only for the login time."""
        if self._is_ending:
            return
        if any(session.client for session in self.sessions):
            self._set_deadline(None)
        elif self._deadline is None:
            seconds = self.house.limits.login_seconds
            self._set_deadline(seconds, f"No session was started within {seconds} seconds.")

    def set_jammed(self, jammed: bool) -> None:
        self.is_jammed = jammed
        for session in self.sessions:
            session.update_flow()

    def dismiss(self, reason: str) -> None:
        if self._is_ending:
            return
        self._is_ending = True
        logger.info("Dismissed %s: %s", self.address, reason)
        if any(session.client for session in self.sessions):
            for session in self.sessions:
                session.dismiss(reason)
            self._set_deadline(PARTING_SECONDS, reason)
        else:
            self._disconnect(reason)

    def overflowed(self) -> None:
        self._abort("it has stopped reading")

    def check_hoarding(self) -> None:
        """Two things that asyncssh keeps for a client with no limit of its own."""
        # Output is set aside during a key exchange, and a client need never finish one.
        if len(self._ssh._deferred_packets) > _MOST_DEFERRED_PACKETS:
            self._abort("it did not finish a key exchange")
        for session in self.sessions:
            variables = session.channel.get_environment_bytes() if session.channel else {}
            if sum(map(len, [*variables, *variables.values()])) > _MOST_ENVIRONMENT_BYTES:
                self._disconnect("Too many environment variables.")

    def _abort(self, why: str) -> None:
        logger.info("Dropped %s: %s.", self.address, why)
        self.transport.abort()

    def _disconnect(self, reason: str) -> None:
        self._is_ending = True
        self._ssh.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    def _set_deadline(self, seconds: float | None, reason: str = "") -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if seconds is not None:
            loop = asyncio.get_running_loop()
            self._deadline = loop.call_later(seconds, self._disconnect, reason)
