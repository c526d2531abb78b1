"""Runs the real server, and on SIGUSR1 prints what can only be seen from inside it.

On SIGUSR2 it runs a full collection, as it would once its memory had grown.

python -m tests.support.measuring.probe PROFILE_OR_NOTHING PROGRAM ARGUMENT...
"""

import cProfile
import gc
import json
import runpy
import signal
import sys
import time
from typing import Any
from weakref import WeakSet

from dirtyaces_tui.ui.app import TableApp


class Probe:
    def __init__(self, profile: str) -> None:
        self._path = profile
        self._profile = cProfile.Profile(time.thread_time)
        self._began = self._longest_pause = 0.0
        self._apps: WeakSet[TableApp] = WeakSet()

    def watch_apps(self) -> None:
        """The collector's own list leaves out what has been set aside."""
        make = TableApp.__init__

        def make_and_note(app: TableApp, *arguments: Any, **options: Any) -> None:
            make(app, *arguments, **options)
            self._apps.add(app)

        TableApp.__init__ = make_and_note  # type: ignore[method-assign, assignment]

    def note_collection(self, phase: str, details: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.perf_counter()
        else:
            self._longest_pause = max(self._longest_pause, time.perf_counter() - self._began)

    def report(self, *signalled: object) -> None:
        """The pause and the profile are of the time since the last report."""
        if self._path:
            self._profile.dump_stats(self._path)
        print(json.dumps({"apps": len(self._apps), "pause": self._longest_pause}), flush=True)
        self._longest_pause = 0.0
        if self._path:
            self._profile = cProfile.Profile(time.thread_time)
            self._profile.enable()


if __name__ == "__main__":
    probe = Probe(sys.argv[1])
    gc.callbacks.append(probe.note_collection)
    probe.watch_apps()
    signal.signal(signal.SIGUSR1, probe.report)
    signal.signal(signal.SIGUSR2, lambda *signalled: gc.collect())
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
