"""The type of a formula that uses itself."""

import pytest

from tests.support.games import Table


@pytest.mark.parametrize(
    ("define", "test"),
    [
        (
            "f(xs: list of number) = if xs is empty then [[]] "
            "else map(f(xs - first(xs)), it + first(xs))",
            "f([1, 2]) = [[2, 1]]",
        ),
        (
            "f(xs: list of card) = if xs is empty then [[]] else f(xs - first(xs)) "
            "+ (map(f(xs - first(xs)), it + first(xs)) where sum(it.value) < 6)",
            "count(f([2H, 3H, 4H])) = 5",
        ),
        ("f(n: number) = if n = 0 then [] else f(n - 1) + n", "f(2) = [1, 2]"),
        ('f(xs: list of number) = if xs is empty then [] else f([]) + "a"', 'f([1]) = ["a"]'),
        ("f(n: number) = 1 + max(map(range(1, n - 1), f(it)))", "f(4) = 4"),
        ("f(n: number) = sum(range(1, n - 1), f(it) + 1)", "f(3) = 3"),
        ("f(n: number) = [n] + flat(map(range(1, n - 1), f(it)))", "f(3) = [3, 1, 2, 1]"),
        ("f(n: number) = flat(map(range(1, n - 1), f(it) + [n]))", "f(2) = [2]"),
        ("f(n: number) = all(range(1, n - 1), not f(it))", "f(1) and not f(2)"),
        (
            "f(n: number) = 1 + sum(g(n - 1))\ndefine g(n: number) = map(range(1, n), f(it))",
            "f(2) = 2",
        ),
    ],
)
def test_it_is_found_from_what_the_formula_does(define, test):
    assert Table(f"define {define}").read(test) == "yes"
