"""Which parts of SSH are switched on."""

from collections.abc import Callable
from typing import Any

import asyncssh
from asyncssh.constants import MSG_IGNORE
from asyncssh.kex import get_default_kex_algs

from dirtyaces_server.client.streams import WINDOW

# Each key that is passed over is a try, and an agent may hold dozens. asyncssh would allow six.
MOST_LOGIN_TRIES = 100
# Not ChaCha20, which clients prefer: asyncssh sets up three ciphers for each packet of it.
_CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
# Not UMAC, which they prefer too: asyncssh reaches it through ctypes, if it is installed at all.
_MACS = [
    "hmac-sha2-256-etm@openssh.com",
    "hmac-sha2-512-etm@openssh.com",
    "hmac-sha2-256",
    "hmac-sha2-512",
]


class LeanConnection(asyncssh.SSHServerConnection):
    def start_userauth_request(self, method: bytes) -> None:
        """Note each offer here, since the owner is not asked about kinds that asyncssh refuses."""
        if method.startswith(b"publickey"):
            self.set_extra_info(offered_key=True)
        super().start_userauth_request(method)

    def send_packet(self, pkttype: int, *arguments: bytes, handler: Any = None) -> None:
        """Leave out the empty packet that asyncssh sends before each one: only CBC needs it."""
        if pkttype != MSG_IGNORE:
            super().send_packet(pkttype, *arguments, handler=handler)


def ssh_options(
    host_keys: list[asyncssh.SSHKey], owner: Callable[[], asyncssh.SSHServer]
) -> asyncssh.SSHServerConnectionOptions:
    return asyncssh.SSHServerConnectionOptions(
        server_factory=owner,
        server_version="DirtyAces",
        server_host_keys=asyncssh.load_keypairs(host_keys),
        kex_algs=_key_exchanges(),
        encryption_algs=_CIPHERS,
        mac_algs=_MACS,
        # asyncssh inflates whatever it is sent, with no bound.
        compression_algs=["none"],
        max_auth_tries=MOST_LOGIN_TRIES,
        password_auth=False,
        host_based_auth=False,
        gss_host=None,
        x509_trusted_certs=None,
        agent_forwarding=False,
        x11_forwarding=False,
        encoding=None,
        line_editor=False,
        window=WINDOW,
        max_pktsize=8192,
        # Connection keeps this time itself, so as to say why it hangs up.
        login_timeout=0,
        # A closed laptop is noticed after two minutes.
        keepalive_interval=30,
        keepalive_count_max=3,
    )


def _key_exchanges() -> list[str]:
    # With these, a stranger could have the whole server wait on arithmetic with huge numbers.
    slow = ("diffie-hellman-", "rsa", "gss-")
    names = [name.decode() for name in get_default_kex_algs()]
    # The client's order decides which is used. But Dropbear guesses ahead, and starts again unless
    # its guess is also our first, whereupon asyncssh hangs up on it.
    names.sort(key=lambda name: name != "curve25519-sha256")
    return [name for name in names if not name.startswith(slow)]
