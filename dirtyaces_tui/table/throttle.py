"""Slows down an address that keeps guessing codes."""

from __future__ import annotations

import asyncio

from dirtyaces_tui.engine.errors import Refusal
from dirtyaces_tui.table.addresses import Debts

_SECONDS_A_GUESS = 3.0
_LONGEST_WAIT = 10.0


class Throttle:
    """Every guess waits its turn, right or wrong, or the wait itself would give the answer."""

    def __init__(self, free_guesses: int) -> None:
        self._allowance = free_guesses * _SECONDS_A_GUESS
        self._debts = Debts()

    async def take_turn(self, address: str) -> None:
        wait = self._debts.owed(address) + _SECONDS_A_GUESS - self._allowance
        if wait > _LONGEST_WAIT:
            raise Refusal("code", "Too many wrong codes from your address. Try again in a minute.")
        self._debts.add(address, _SECONDS_A_GUESS)
        if wait > 0:
            await asyncio.sleep(wait)

    def was_right(self, address: str) -> None:
        self._debts.add(address, -_SECONDS_A_GUESS)
