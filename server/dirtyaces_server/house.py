"""What all the connections to one listener share."""

import asyncio
from collections.abc import Callable

import attrs

from dirtyaces_server.allow_list import AllowList
from dirtyaces_server.client import Serve
from dirtyaces_server.garbage import Collector
from dirtyaces_server.limits import Limits

# Given a fingerprint and an address. Asked first with no fingerprint, before any login.
Banned = Callable[[str | None, str], bool]


@attrs.frozen(kw_only=True)
class House:
    limits: Limits
    allow_list: AllowList | None
    banned: Banned
    serve: Serve
    collector: Collector
    # The calls of `serve` that have not returned, which may outlast their connections.
    serving: set[asyncio.Task[None]]
