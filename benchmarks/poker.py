"""The choice of the best five from twenty cards, two of them jokers."""

import random
import time
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.findings import Bench, Finding, milliseconds
from dirtyaces_tui.engine.model.poker import best_poker
from dirtyaces_tui.engine.public.faces import JOKER, STANDARD


async def poker(bench: Bench) -> AsyncIterator[Finding]:
    generator = random.Random(1)
    seconds = []
    for _ in range(bench.samples(10_000, 1000)):
        cards = [*generator.sample(STANDARD, 18), JOKER, JOKER]
        generator.shuffle(cards)
        # Processor time, so that the worst case is the code's and not a busy machine's.
        start = time.process_time()
        best_poker(cards)
        seconds.append(time.process_time() - start)
    measured = f"{milliseconds(max(seconds))} (median {milliseconds(median(seconds))})"
    what = "Best five of 20 cards with two jokers, worst"
    yield Finding(what, measured, target="< 2 ms", holds=max(seconds) < 0.002)
