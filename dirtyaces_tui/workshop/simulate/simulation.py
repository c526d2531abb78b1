"""Many runs, and what they add up to."""

from __future__ import annotations

import math
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

from attrs import asdict, define, field, frozen

from dirtyaces_tui.engine.game import compile_rules
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.workshop.simulate.playout import Conditions, Ending, Playout, play_out
from dirtyaces_tui.workshop.targets import Target

_NINETY_FIVE = statistics.NormalDist().inv_cdf(0.975)


@frozen
class Estimate:
    """A mean, or the share of runs that said yes, with its 95% confidence interval."""

    runs: int
    mean: float
    low: float
    high: float
    is_share: bool

    @classmethod
    def of(cls, values: list[int | bool]) -> Estimate:
        runs, mean, z = len(values), statistics.fmean(values), _NINETY_FIVE
        if not isinstance(values[0], bool):
            margin = z * statistics.stdev(values) / math.sqrt(runs) if runs > 1 else 0.0
            low = mean - margin if min(values) < 0 else max(0.0, mean - margin)
            return cls(runs, mean, low, mean + margin, is_share=False)
        # Wilson's interval, which stays honest near none and all.
        centre = (mean + z * z / (2 * runs)) / (1 + z * z / runs)
        margin = (
            z * math.sqrt(mean * (1 - mean) / runs + (z / (2 * runs)) ** 2) / (1 + z * z / runs)
        )
        return cls(runs, mean, max(0.0, centre - margin), min(1.0, centre + margin), is_share=True)


@define
class Simulation:
    title: str
    endings: Counter[Ending] = field(factory=Counter)
    moves: int = 0
    seconds: float = 0.0
    # The first run to meet each problem, and how many did.
    problems: dict[str, tuple[Playout, int]] = field(factory=dict)
    notes: list[str] = field(factory=list)
    is_audited: bool = True
    never_ran: list[str] = field(factory=list)
    variants_never_ran: list[str] = field(factory=list)
    measures: dict[str, Estimate] = field(factory=dict)
    story: list[str] = field(factory=list)

    @property
    def runs(self) -> int:
        return self.endings.total()

    @property
    def moves_per_second(self) -> float:
        return round(self.moves / self.seconds, 1) if self.seconds else 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": self.title,
            "runs": self.runs,
            "finished": self.endings["finished"],
            "moves": self.moves,
            "moves_per_second": self.moves_per_second,
            "faults": self.endings["fault"],
            "stuck": self.endings["stuck"],
            "leaks": self.endings["leak"],
            "problems": [
                {"kind": first.ending, "seed": first.seed, "runs": count, "why": first.problem}
                for first, count in self.problems.values()
            ],
            "notes": self.notes,
            "never_ran": self.variants_never_ran + self.never_ran,
            "measures": {label: asdict(estimate) for label, estimate in self.measures.items()},
        }


@cache
def program_for(target: Target) -> Program:
    return compile_rules(target.load())


def simulate(
    target: Target,
    seeds: range,
    conditions: Conditions,
    jobs: int = 1,
    progress: Callable[[], object] = lambda: None,
) -> Simulation:
    """Plays one run for each seed, so that any one can be played again alone."""
    book = program_for(target).book
    simulation = Simulation(target.title, is_audited=not conditions.fast)
    values: defaultdict[str, list[int | bool]] = defaultdict(list)
    ran: set[str] = set()
    began = time.perf_counter()
    for playout in _playouts(target, seeds, conditions, jobs):
        simulation.endings[playout.ending] += 1
        simulation.moves += playout.moves
        simulation.story += playout.story
        simulation.notes += [note for note in playout.notes if note not in simulation.notes]
        ran |= playout.ran
        for label, value in playout.measures:
            values[label].append(value)
        if playout.problem:
            kind = playout.cause or playout.problem.partition("\n")[0]
            first, count = simulation.problems.get(kind, (playout, 0))
            simulation.problems[kind] = first, count + 1
        progress()
    simulation.seconds = time.perf_counter() - began
    simulation.measures = {label: Estimate.of(each) for label, each in values.items()}
    groups = (book.actions, book.questions, book.steps, book.rules)
    for routine in [each for group in groups for each in group.values()]:
        if routine.key not in ran and routine.place.source.text:
            name = f"{routine.kind} {routine.name}"
            is_variants = any(note.variant for note in routine.notes)
            (simulation.variants_never_ran if is_variants else simulation.never_ran).append(name)
    return simulation


def _play(target: Target, conditions: Conditions, seed: int) -> Playout:
    return play_out(program_for(target), seed, conditions)


def _playouts(target: Target, seeds: range, conditions: Conditions, jobs: int) -> Iterator[Playout]:
    play = partial(_play, target, conditions)
    if jobs == 1:
        yield from map(play, seeds)
        return
    with ProcessPoolExecutor(jobs) as pool:
        share = max(1, min(100, len(seeds) // (jobs * 8)))
        yield from pool.map(play, seeds, chunksize=share)
