"""Keeps full garbage collections out of the way of play.

A full collection walks every live screen, some milliseconds each, and stops every table while it
does. But a closed screen is full of cycles, and nothing else frees it. So they are run from here:
in a quiet moment if one comes, and regardless once the dead would outweigh the living.
"""

import asyncio
import gc
import logging
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)
_SECONDS_WORTH_LOGGING = 0.25
CHECK_SECONDS = 5.0
# The share of one core under which nobody can be playing.
QUIET = 0.01
FEWEST_FORCED = 25
# A closed connection is cycles too, though far fewer than a screen, and need never have logged in.
CONNECTIONS_FORCED = 500
# Python's own full collection is kept as a last resort, for cycles made in hours of steady play.
THRESHOLDS = (5000, 10, 1000)


def is_worth_collecting(*, departed: int, present: int, quiet: bool) -> bool:
    if quiet:
        return departed > present // 4
    return departed >= max(FEWEST_FORCED, present)


class Collector:
    def __init__(self, count_present: Callable[[], int]) -> None:
        self._count_present = count_present
        self._departed = 0
        self._disconnected = 0
        self._check: asyncio.TimerHandle | None = None
        self._usual_thresholds = gc.get_threshold()

    def start(self) -> None:
        # What exists by now, mostly modules, is never walked again.
        gc.freeze()
        gc.set_threshold(*THRESHOLDS)

    def stop(self) -> None:
        if self._check:
            self._check.cancel()
        gc.set_threshold(*self._usual_thresholds)
        gc.unfreeze()

    def note_departure(self) -> None:
        self._departed += 1
        self._collect_if_worth_it(quiet=False)

    def note_disconnection(self) -> None:
        self._disconnected += 1
        if self._disconnected >= CONNECTIONS_FORCED:
            self._collect_if_worth_it(quiet=False)

    def _collect_if_worth_it(self, *, quiet: bool) -> None:
        present = self._count_present()
        is_due = self._disconnected >= CONNECTIONS_FORCED
        if is_due or is_worth_collecting(departed=self._departed, present=present, quiet=quiet):
            self._departed, self._disconnected, began = 0, 0, time.monotonic()
            gc.collect()
            if (took := time.monotonic() - began) > _SECONDS_WORTH_LOGGING:
                logger.info("Freeing memory paused %d sessions for %.2f s.", present, took)
        if self._departed and self._check is None:
            loop = asyncio.get_running_loop()
            self._check = loop.call_later(CHECK_SECONDS, self._look, time.process_time())

    def _look(self, processor_time: float) -> None:
        self._check = None
        spent = time.process_time() - processor_time
        self._collect_if_worth_it(quiet=spent < QUIET * CHECK_SECONDS)
