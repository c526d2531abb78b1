"""Counting by where a client comes from, since keys and guests cost nothing to make."""

from __future__ import annotations

import ipaddress
import time


def network_of(address: str) -> str:
    """One IPv6 customer holds a whole network."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Debts:
    """Seconds that each network owes. Time pays them off, and then it is forgotten."""

    def __init__(self) -> None:
        self._clear_at: dict[str, float] = {}

    def owed(self, address: str) -> float:
        now = time.monotonic()
        return max(0.0, self._clear_at.get(network_of(address), now) - now)

    def add(self, address: str, seconds: float) -> None:
        now, network = time.monotonic(), network_of(address)
        if network not in self._clear_at:
            self._clear_at = {key: when for key, when in self._clear_at.items() if when > now}
        self._clear_at[network] = now + self.owed(address) + seconds
