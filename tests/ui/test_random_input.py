from random import Random

import pytest

from tests.support.scenes import skip_to_phase
from tests.support.tables import best_move, do

WHEEL = ["\x1b[<64;1;1M", "\x1b[<65;1;1M"]
KEYS = [
    *["enter"] * 6,
    *["up", "down", "left", "right"] * 3,
    *["tab", "shift+tab", "space", "escape", "backspace", "/", "3", "界", '"'],
    *["f1", "f2", "f5", "f6", "pageup", "pagedown", "ctrl+home", *WHEEL],
]
# On both sides of each size at which the layout changes.
WIDTHS = [1, 12, 39, 40, 41, 60, 79, 80, 109, 110, 156]
HEIGHTS = [1, 3, 19, 20, 20, 23, 24, 28, 36, 46]


@pytest.mark.parametrize(
    ("game", "phase"), [("dirty_aces", "conflict"), ("dust_devils", "exchange")]
)
async def test_no_key_or_click_at_any_size_crashes_a_screen(seated, game, phase):
    windows = await seated(game, "Dee", "Ann", prepare=lambda visits: skip_to_phase(visits, phase))
    random, dealer = Random(game), windows[0].visit
    await do(dealer, "/entry The key: Brass.\n\nAnd long.", "/reveal The key", "/pin The key")
    for turn in range(24):
        window, width, height = random.choice(windows), *map(random.choice, (WIDTHS, HEIGHTS))
        await window.resize(width, height)
        if turn % 3 == 2:
            await do(dealer, f"/ooc More at https://maps.example/{'perdition/' * 9}well?é=1")
            await best_move([each.visit for each in reversed(windows)])
        x, y = random.randint(1, width), random.randint(1, height)
        await window.press(*random.choices(KEYS, k=6), f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")
    for window in windows:
        await window.resize(80, 24)
        await window.press("escape", "escape", "escape", "escape")
        await window.enter("/ooc Still here.")
        assert "Still here." in window.text
