"""Whatever fits in a rule file is loaded or refused with bounded effort."""

import pytest

from dirtyaces_tui.language import limits
from tests.support.games import mistakes, program_of


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) + "\n" for n in range(count))


REFUSED = {
    "size": ("# padding\n" * 30_000, "larger than 256 KB"),
    "line": ("# " + "„" * 6_000, "longer than 5,000"),
    "words": ("step dense\n" + ("  let a = [" + "1," * 2_000 + "1]\n") * 25, "80,000 words"),
    "values": (
        "each player has\n" + lines("  f{n}: pile per seat", 41),
        "more than 2,000 values",
    ),
    "panel": ("panel vast\n" + "  mark deck\n" * 201, "at most 200 lines"),
    "brackets": ("define deep = " + "(" * 100 + "1" + ")" * 100, "nested more than"),
    "sum": ("define deep = " + "1 + " * 1_000 + "1", "nested more than"),
    "blocks": ("step deep\n" + "".join(f"{' ' * n}if yes\n" for n in range(1, 99)), "nested more"),
    "number": ("define vast = " + "9" * 4_900, "too large"),
    "chain": (lines("define f{n} = f{next}", 99) + "define f99 = 1", "chain of more than"),
    "lists": ("define deep = [[[[[1]]]]]", "only 4 deep"),
    "fields": ("the table has\n" + lines("  f{n}: flag", 501), "at most 500 fields"),
    "roles": (lines("role r{n}: 1 seat", 51), "at most 50 roles"),
    "seats": ("role crowd: 1 to 99999 seats", "from 1 to 50 seats"),
    "defines": (lines("define f{n} = 1", 2_001), "at most 2,000 defines"),
    "rows": ("lookup vast\n" + lines("  k{n}: 1", 1_001), "at most 1,000 rows"),
    "choices": ("action vast\n" + lines("  choose c{n}: flag", 51), "at most 50 choices"),
    "layers": ("step one\n  shuffle deck\n" + "extend step one\n  shuffle deck\n" * 61, "60 times"),
    "cards": ("extend deck cards: 999999999 standard", "1,000 cards"),
    "default": (
        "define loop = if pot > 0 then 1 else loop\nthe table has\n  x: number = loop",
        "deep",
    ),
    "mistakes": ("step wrong\n" + lines("  set pot{n} = 1", 2_000), "Mend these first"),
    "fixtures": (
        'example base "b"\n'
        + "  expect 1 + 1 = 2\n" * 300
        + lines('example "{n}"\n  given base', 300),
        "too much work",
    ),
    "circles": (
        lines("define f{n} = if f{n} > f{next} then f{next} + f0 else f{next}", 40)
        + "define f40 = f0",
        "too much work|from itself",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_is_refused_and_told_which(name):
    rules, reason = REFUSED[name]
    error = mistakes(rules)
    assert any(each in str(error) for each in reason.split("|"))
    assert len(str(error)) < 30_000


def test_nested_calls_are_checked_once_each():
    rules = "define deep = " + "max(" * 28 + "1" + ", 2)" * 28
    assert "deep" in program_of(rules).book.defines


def test_comments_do_not_count_as_words():
    assert program_of("# a b c d\n" * 25_000).book.game.name == "tiny"


def test_a_game_can_be_as_large_as_the_limits_say():
    rules = lines("define f{n} = {n}", limits.DECLARATIONS)
    assert len(program_of(rules).book.defines) == limits.DECLARATIONS
