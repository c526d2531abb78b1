"""Slows down an address that keeps guessing codes."""

from __future__ import annotations

import asyncio
import ipaddress
import time

from dirtyaces_tui.engine.errors import Refusal

_LONGEST_WAIT = 10.0


class Throttle:
    """Every guess waits its turn, right or wrong, or the wait itself would give the answer."""

    def __init__(self, free_guesses: int, seconds_each: float = 3.0) -> None:
        self._allowance = free_guesses * seconds_each
        self._seconds_each = seconds_each
        # When each address will have paid off its wrong guesses.
        self._clear_at: dict[str, float] = {}

    async def take_turn(self, address: str) -> None:
        now, network = time.monotonic(), _network_of(address)
        if network not in self._clear_at:
            self._clear_at = {key: when for key, when in self._clear_at.items() if when > now}
        clear_at = max(now, self._clear_at.get(network, now)) + self._seconds_each
        wait = clear_at - now - self._allowance
        if wait > _LONGEST_WAIT:
            raise Refusal("code", "Too many wrong codes from your address. Try again in a minute.")
        self._clear_at[network] = clear_at
        if wait > 0:
            await asyncio.sleep(wait)

    def was_right(self, address: str) -> None:
        if (network := _network_of(address)) in self._clear_at:
            self._clear_at[network] -= self._seconds_each


def _network_of(address: str) -> str:
    """One IPv6 customer holds a whole network."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
