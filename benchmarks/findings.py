"""What a benchmark is given, what it finds, and how that is printed."""

import math
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Bench(NamedTuple):
    """`folder` is empty, and on the disk that is being measured."""

    folder: Path
    is_quick: bool = False
    # Where the server leaves a profile of its event loop, if one is wanted.
    profile: Path | None = None
    tables: int = 40

    def samples(self, full: int, quick: int) -> int:
        return quick if self.is_quick else full


class Finding(NamedTuple):
    what: str
    measured: str
    baseline: str = ""
    ratio: float | None = None
    target: str = ""
    holds: bool | None = None


HEADING = "| What | Measured | Baseline | Ratio | Target | Holds |\n|---|---|---|---|---|---|"


def as_row(finding: Finding) -> str:
    ratio = "" if finding.ratio is None else f"{finding.ratio:.2f}"
    verdict = {True: "yes", False: "**no**", None: ""}[finding.holds]
    return f"| {' | '.join([*finding[:3], ratio, finding.target, verdict])} |"


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def within(what: str, ours: Iterable[float], baseline: Iterable[float], times: float) -> Finding:
    """Compares the medians of two sets of seconds."""
    median, other = statistics.median(ours), statistics.median(baseline)
    ratio = median / other
    return Finding(
        what, milliseconds(median), milliseconds(other), ratio, f"≤ {times:g}×", ratio <= times
    )
