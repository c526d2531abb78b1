"""Slows whatever comes too fast."""

import time
from collections.abc import Callable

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
