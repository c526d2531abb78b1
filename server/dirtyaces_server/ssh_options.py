"""Which parts of SSH are switched on."""

from collections.abc import Callable

import asyncssh

from dirtyaces_server.input import WINDOW


def ssh_options(
    host_key: asyncssh.SSHKey, owner: Callable[[], asyncssh.SSHServer]
) -> asyncssh.SSHServerConnectionOptions:
    return asyncssh.SSHServerConnectionOptions(
        server_factory=owner,
        server_version="DirtyAces",
        server_host_keys=asyncssh.load_keypairs([host_key]),
        # With these, a stranger can have the whole server wait on arithmetic with huge numbers.
        kex_algs="-diffie-hellman-*,rsa*",
        # asyncssh inflates whatever it is sent, with no bound.
        compression_algs=["none"],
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
