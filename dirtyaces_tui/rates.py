"""Counting by where a client comes from, since keys and guests cost nothing to make."""

from __future__ import annotations

import ipaddress
import time
from collections.abc import Callable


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


BURST_SECONDS = 10


class Meter:
    """Allows `rate` a second, and lets a quiet spell be saved up for a burst such as a paste."""

    def __init__(self, rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._clock = clock
        self._paid_until = clock() - BURST_SECONDS

    def charge(self, amount: int = 1) -> float:
        """Count `amount`, and return the seconds to wait before taking more."""
        now = self._clock()
        self._paid_until = max(self._paid_until, now - BURST_SECONDS) + amount / self._rate
        return max(0.0, self._paid_until - now)
