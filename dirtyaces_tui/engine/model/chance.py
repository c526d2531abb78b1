"""All chance in a game. Saved tables depend on this exact algorithm, so it never changes.

The n-th shuffle reads SHAKE-256 of the seed and n, and runs Fisher-Yates on it. Seeing any number
of cards tells nothing of the seed.
"""

from __future__ import annotations

import hashlib
import secrets
import struct
from typing import TypeVar

Item = TypeVar("Item")


def fresh_seed() -> str:
    return secrets.token_hex(32)


def shuffled(items: list[Item], seed: str, turn: int) -> list[Item]:
    result = list(items)
    stream = hashlib.shake_256(f"{seed}/{turn}".encode()).digest(8 * len(result))
    numbers = struct.unpack(f">{len(result)}Q", stream)
    for last in range(len(result) - 1, 0, -1):
        # Taking a remainder of 64 bits favours no card by as much as one part in 10**15.
        other = numbers[last] % (last + 1)
        result[last], result[other] = result[other], result[last]
    return result
