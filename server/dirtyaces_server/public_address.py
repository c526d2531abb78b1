"""The name by which players reach this server, as its host may have written it."""

import ipaddress
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from dirtyaces_server.errors import StartupError


class PublicAddress(NamedTuple):
    host: str
    port: int | None = None


def public_address(written: str) -> PublicAddress:
    """Takes HOST[:PORT], also as it is copied from a browser. Raises StartupError."""
    text = written.strip()
    with suppress(ValueError):
        return PublicAddress(str(ipaddress.ip_address(text)))
    problem = "write a name or an address, and a port if need be, such as cards.example:2222"
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"ssh://{text}")
        is_host = re.fullmatch(r"[\w:][\w.:%-]*", url.hostname or "") and "@" not in url.netloc
        if url.port and url.scheme != "ssh":
            problem = f"leave out {url.scheme}://, and give the port that ssh is to use"
        elif url.hostname and is_host and url.port != 0 and not url.path.strip("/"):
            return PublicAddress(url.hostname, url.port)
    raise StartupError(f"--public-address {written}: {problem}.")
