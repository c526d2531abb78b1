"""A URL that a message may go to. It is read strictly, and rebuilt from its checked parts."""

import re
from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

import attrs

Service = Literal["discord", "ntfy"]
LONGEST = 500
_PORTS = {"https": 443, "http": 80}
# With no percent sign, backslash or leading dot, no server can read a path as another.
_SEGMENT = re.compile(r"[\w-][\w.~-]*", re.ASCII)
_HOST = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?", re.ASCII)
_WEBHOOK = re.compile(r"/api(?:/v\d+)?/webhooks/(?P<id>\d+)/[^/]+$")


@attrs.frozen(repr=False)
class Address:
    # The scheme, the host, and any port but the usual one.
    origin: str
    segments: tuple[str, ...]
    query: str

    @property
    def path(self) -> str:
        return "/" + "/".join(self.segments)

    @property
    def url(self) -> str:
        return self.origin + self.path + (f"?{self.query}" if self.query else "")

    @property
    def service(self) -> Service:
        return "discord" if _WEBHOOK.search(self.path) else "ntfy"

    @property
    def inbox(self) -> str:
        """What messages are counted by: the same for every way of writing one webhook or topic."""
        webhook = _WEBHOOK.search(self.path)
        return f"webhook {int(webhook['id'])}" if webhook else self.origin + self.path

    def is_under(self, prefix: "Address") -> bool:
        start = self.segments[: len(prefix.segments)]
        return self.origin == prefix.origin and start == prefix.segments


def read_address(written: str) -> Address | None:
    """None unless it is a plain web address. With no scheme it is https, as ntfy's apps show it."""
    text = written.strip().removeprefix("<").removesuffix(">")
    if len(text) > LONGEST or not re.fullmatch(r"[!-~]+", text):
        return None
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"https://{text}")
        host = _HOST.fullmatch(url.netloc.lower())
        segments = tuple(url.path.removesuffix("/").split("/")[1:])
        if host and url.scheme in _PORTS and all(map(_SEGMENT.fullmatch, segments)):
            port = "" if url.port in (None, _PORTS[url.scheme]) else f":{url.port}"
            return Address(f"{url.scheme}://{host[1]}{port}", segments, url.query)
    return None
