"""Moves a second in a trick-taking game, beside the same game in boardgame.io."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.findings import Bench, Finding
from tests.support.games import SMALL_GAMES

DIRTYACES = Path(sys.executable).with_name("dirtyaces")
PEER = "boardgame.io@0.50.2"
# In the virtual environment, so that it is fetched once and is never committed.
_PEER_FOLDER = Path(sys.prefix) / "boardgame.io"


async def engine(bench: Bench) -> AsyncIterator[Finding]:
    runs, has_peer = bench.samples(300, 100), _install_peer()
    ours, theirs = [], []
    for _ in range(bench.samples(3, 1)):
        ours.append(_simulate(runs, jobs=1))
        if has_peer:
            node = {"NODE_ENV": "production", "NODE_PATH": str(_PEER_FOLDER / "node_modules")}
            theirs.append(_report(["node", Path(__file__).with_name("tricks.js"), runs], node))
            if theirs[-1]["moves"] != ours[-1]["moves"]:
                raise RuntimeError("The two engines did not play the same game.")
    what, speed = "Engine moves a second", median(each["moves_per_second"] for each in ours)
    if theirs:
        other = median(each["moves_per_second"] for each in theirs)
        ratio = speed / other
        yield Finding(what, f"{speed:,.0f}", f"{other:,.0f}", ratio, "≥ 2×", ratio >= 2)
    else:
        yield Finding(what, f"{speed:,.0f}", "needs node and npm", target="≥ 2×")

    one, two = (_simulate(4 * runs, jobs) for jobs in (1, 2))
    alone, shared = one.pop("moves_per_second"), two.pop("moves_per_second")
    yield Finding(
        "The same with `--jobs 2`, beside 1",
        f"{shared:,.0f}",
        f"{alone:,.0f}",
        shared / alone,
        "same results",
        one == two,
    )


def _simulate(runs: int, jobs: int) -> dict[str, Any]:
    flags = ["--runs", runs, "--seed", 1, "--jobs", jobs, "--fast", "--json"]
    return _report([DIRTYACES, "simulate", SMALL_GAMES / "tricks.rules", *flags], {})


def _report(command: list[object], environment: Mapping[str, str]) -> dict[str, Any]:
    printed = subprocess.check_output(list(map(str, command)), env={**os.environ, **environment})
    return dict(json.loads(printed))


def _install_peer() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    if not (_PEER_FOLDER / "node_modules" / "boardgame.io").exists():
        quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--silent"]
        subprocess.run(["npm", "install", "--prefix", _PEER_FOLDER, *quietly, PEER], check=True)
    return True
