"""Dice, as chips in a line or large with their spots."""

from __future__ import annotations

from dirtyaces_tui.ui.rows import Row, joined, say

_FACE = "bold face_spades face"
# The three rows of each face, from one to six.
_SPOTS = (
    ("     ", "  ●  ", "     "),
    ("●    ", "     ", "    ●"),
    ("●    ", "  ●  ", "    ●"),
    ("●   ●", "     ", "●   ●"),
    ("●   ●", "  ●  ", "●   ●"),
    ("●   ●", "●   ●", "●   ●"),
)
_PITCH = 8


def small_dice(dice: tuple[int, ...], is_rich: bool) -> list[Row]:
    return [say(f" {each} ", _FACE) if is_rich else say(f"[{each}]", "bold") for each in dice]


def large_dice(dice: tuple[int, ...], width: int, is_rich: bool) -> list[Row]:
    """Nothing, if they would not fit, or cannot be solid shapes with spots."""
    has_spots = all(1 <= each <= len(_SPOTS) for each in dice)
    if not (is_rich and has_spots and 0 < len(dice) * _PITCH <= width + 1):
        return []
    return [joined(say(f" {_SPOTS[each - 1][y]} ", _FACE) for each in dice) for y in range(3)]
