"""Win rates under fixed policies, against a simulation that shares no code with the engine.

These runs are few, so they catch only a gross fault, such as a Gotcha that does nothing.
docs/performance.md has the full comparison.
"""

import math
from pathlib import Path

import pytest

from dirtyaces_tui.workshop.simulate.playout import Conditions
from dirtyaces_tui.workshop.simulate.simulation import Plan, Simulation, simulate
from dirtyaces_tui.workshop.targets import Desk

POLICIES = Path(__file__).parent / "policies"
GOALS = (3, 6, 9, 12, 15)
# Wide enough that a change in how bots break ties does not fail the test by chance.
STANDARD_ERRORS = 3.5


@pytest.mark.parametrize(
    ("policies", "runs", "percentages"),
    [
        ("spend_nothing", 30, (15, 0.3, 0, 0, 0)),
        ("spend_nothing random_card", 30, (56, 16, 3, 0.2, 0)),
        ("gotcha_only plan_for_gotcha", 15, (99, 92, 78, 47, 10)),
        ("gotcha_then_invoke", 5, (100, 100, 100, 100, 100)),
    ],
)
def test_the_party_wins_as_often_as_in_the_reference(
    policies: str, runs: int, percentages: tuple[float, ...]
) -> None:
    paths = [str(POLICIES / f"{name}.rules") for name in ("every_difficulty", *policies.split())]

    result = Simulation(Plan(Desk().one("dirty_aces", paths), Conditions(fast=True)))
    simulate([result], range(runs))

    assert result.endings == {"finished": runs}
    for goal, percentage in zip(GOALS, percentages, strict=True):
        share = percentage / 100
        expected, wins = share * runs, round(result.measures()[f"Reaches {goal}"].mean * runs)
        margin = 1 + STANDARD_ERRORS * math.sqrt(expected * (1 - share))
        assert abs(wins - expected) <= margin, f"{wins} of {runs} conflicts reach {goal} tricks"
