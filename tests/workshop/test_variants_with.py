"""Variants that build on others, in the workshop."""

import pytest

from tests.support.games import BASE

FILES = {
    "tiny.rules": f"{BASE}define prize = 1\n",
    "low.rules": """
        variant low of tiny "Low"
        replace define prize = 2
        define spare = 0
        example sat "the prize is 2"
          seat dee: dealer
          seat ann: player
        example "which is not so further up"
          given sat
          expect prize = 2
        """,
    "mid.rules": 'variant mid of tiny with low "M"\nreplace define prize = 5\nremove define spare',
    "top.rules": """
        variant top of tiny with mid, low "Top"
        replace define prize = previous * 2
        example "it builds on both"
          given sat
          expect prize = 10
        """,
}


@pytest.mark.parametrize("named", ["top.rules", "tiny.rules --with top", "."])
def test_it_brings_them_and_may_change_what_they_declare(desk, named):
    result = desk(f"test {named}", FILES)
    assert result.exit_code == 0, result.output
    assert "tiny with low, mid, top: 1 example passed" in result.output


def test_it_can_build_on_a_shipped_one(desk):
    files = {"gear.rules": 'variant gear of dirty_aces with pursuit "Gear"'}
    assert desk("check gear.rules", files).output == "dirty_aces with pursuit, gear: no mistakes\n"


@pytest.mark.parametrize(
    ("needed", "message"),
    [
        ("loww", "`mid` builds on `loww`, and `tiny` has no such variant here."),
        ("top", "These go round in a circle: `"),
        ("mid", "circle: `mid` builds on `mid`."),
    ],
)
def test_a_missing_one_or_a_circle_is_named(desk, needed, message):
    result = desk(
        "check mid.rules", FILES | {"mid.rules": f'variant mid of tiny with {needed} "M"'}
    )
    assert (result.exit_code, message in result.output) == (1, True), result.output
