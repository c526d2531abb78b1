"""How long a rule author waits for `dirtyaces check`, at first and after each save."""

import asyncio
import os
import subprocess
import time
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.engine import DIRTYACES
from benchmarks.findings import Bench, Finding, milliseconds
from tests.support.server import PipeClient

_VARIANT = Path(__file__).parents[1] / "rules/dirty_aces/variants/ace_up_my_sleeve.rules"


async def checking(bench: Bench) -> AsyncIterator[Finding]:
    path = bench.folder / "my_sleeve.rules"
    text = _VARIANT.read_text().replace("variant ace_up_my_sleeve", "variant my_sleeve")
    whole, again = [], []
    # An installed program has its bytecode, even where a checkout is told to write none.
    installed = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    installed["PYTHONPYCACHEPREFIX"] = str(bench.folder / "bytecode")
    once = partial(subprocess.run, env=installed, check=True, stdout=subprocess.DEVNULL)
    path.write_text(text)
    once([DIRTYACES, "check", path])
    # The file is new every time, as it is to an author, so no cache can know it.
    for turn in range(bench.samples(7, 3)):
        path.write_text(f"{text}\ndefine checked = {turn}\n")
        began = time.perf_counter()
        once([DIRTYACES, "check", path])
        whole.append(time.perf_counter() - began)
    watcher = PipeClient([DIRTYACES, "check", "--watch", path])
    try:
        watcher.wait_for("no mistakes")
        for turn in range(bench.samples(9, 3)):
            await asyncio.sleep(0.3)
            began = time.perf_counter()
            path.write_text(f"{text}\ndefine saved = {turn}\n")
            watcher.wait_for("no mistakes")
            again.append(time.perf_counter() - began)
    finally:
        watcher.close()
    for what, seconds, limit in (
        ("`dirtyaces check` on a variant, whole process", median(whole), 0.5),
        ("A save to its verdict under `--watch`", median(again), 0.1),
    ):
        target = f"< {limit * 1000:.0f} ms"
        yield Finding(what, milliseconds(seconds), target=target, holds=seconds < limit)
