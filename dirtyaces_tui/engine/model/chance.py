"""All chance in a game. Saved tables depend on this exact algorithm, so it never changes.

The n-th shuffle or roll reads SHAKE-256 of the seed and n, and a shuffle runs Fisher-Yates on it.
Seeing any number of cards or dice tells nothing of the seed.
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
    numbers = _numbers(len(result), seed, turn)
    for last in range(len(result) - 1, 0, -1):
        # Taking a remainder of 64 bits favours no card by as much as one part in 10**15.
        other = numbers[last] % (last + 1)
        result[last], result[other] = result[other], result[last]
    return result


def rolled(count: int, sides: int, seed: str, turn: int) -> list[int]:
    return [number % sides + 1 for number in _numbers(count, seed, turn)]


def _numbers(count: int, seed: str, turn: int) -> tuple[int, ...]:
    stream = hashlib.shake_256(f"{seed}/{turn}".encode()).digest(8 * count)
    return struct.unpack(f">{count}Q", stream)
