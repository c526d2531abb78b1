"""Whether there is room for another connection. Those still logging in count too."""

import ipaddress
from collections import Counter

from dirtyaces_server.limits import Limits


class Admission:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: Counter[str] = Counter()

    def refusal(self, address: str) -> str | None:
        if self._held[_origin(address)] >= self._limits.connections_per_address:
            return "Too many connections from your address. Close one and try again."
        if self._held.total() >= self._limits.connections:
            return "This server is full. Try again later."
        return None

    def enter(self, address: str) -> None:
        self._held[_origin(address)] += 1

    def leave(self, address: str) -> None:
        self._held -= Counter([_origin(address)])


def _origin(address: str) -> str:
    # One household has a whole IPv6 network of addresses to choose from.
    if ":" in address:
        return str(ipaddress.ip_network((address.partition("%")[0], 64), strict=False))
    return address
