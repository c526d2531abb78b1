"""Time the choice of the best five from twenty cards, two of them jokers."""

import random
import statistics
import time

from dirtyaces_tui.engine.faces import JOKER, STANDARD
from dirtyaces_tui.engine.poker import best_poker

DEALS = 10_000


def main() -> None:
    generator = random.Random(1)
    milliseconds = []
    for _ in range(DEALS):
        cards = [*generator.sample(STANDARD, 18), JOKER, JOKER]
        generator.shuffle(cards)
        # Processor time, so that the worst case is the code's and not a busy machine's.
        start = time.process_time()
        best_poker(cards)
        milliseconds.append((time.process_time() - start) * 1000)
    print(
        f"best five of 20 with two jokers, {DEALS:,} deals, processor time: "
        f"median {statistics.median(milliseconds):.3f} ms, worst {max(milliseconds):.3f} ms"
    )


if __name__ == "__main__":
    main()
