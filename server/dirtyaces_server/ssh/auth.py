"""Who a client is: the key that it has proved it holds, or else a guest.

asyncssh asks about a key before checking any signature, and a client may ask about any public key
it has seen. So that key is only a candidate. It is forgotten whenever the login takes another
way, and becomes the identity only when the login succeeds.
"""

import asyncssh

from dirtyaces_server.access.admission import Admission
from dirtyaces_tui.table import codes

_GUEST = "guest"


class Identity(asyncssh.SSHServer):
    """The part of a connection that logs it in."""

    def __init__(self, address: str, admission: Admission) -> None:
        self.address = address
        self.fingerprint: str | None = None
        self._admission = admission
        self._candidate: str | None = None

    def begin_auth(self, username: str) -> bool:
        self._candidate = None
        # With BatchMode and no key, ssh tries nothing after its first request, which comes before
        # any key is offered. So only a user name that needs no key can be let in at that point.
        needs_no_key = username == _GUEST or codes.purpose_of(username) == codes.REJOIN
        return not (needs_no_key and self._admission.is_allowed(None, self.address))

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        fingerprint = key.get_fingerprint()
        allowed = self._admission.is_allowed(fingerprint, self.address)
        self._candidate = fingerprint if allowed else None
        return allowed

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Clients try this after their keys. True lets a guest in with no prompt."""
        self._candidate = None
        return self._admission.is_allowed(None, self.address)

    def auth_completed(self) -> None:
        self.fingerprint = self._candidate
