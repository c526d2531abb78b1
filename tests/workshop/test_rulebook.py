"""`dirtyaces rulebook GAME NAME`."""

import pytest

GAME = """
    game inn "Inn"
    role guest: 1 seat

    # What a night costs.
    define rate = 3

    action stay
      tell "That is {rate}."

    step broken
      set ((( = rate
"""


def test_one_declaration_comes_with_its_comment_and_users_though_the_rules_do_not_load(desk):
    variant = 'variant dear of inn "Dear"\nreplace define rate = previous * 2\n'
    done = desk(
        "rulebook inn.rules rate --with dear.rules", {"inn.rules": GAME, "dear.rules": variant}
    )
    assert done.output.splitlines() == [
        "define rate (inn.rules:5)",
        "  # What a night costs.",
        "  define rate = 3",
        "",
        "replace define rate (dear.rules:2)",
        "  replace define rate = previous * 2",
        "",
        "Used by:",
        "  action stay (inn.rules:8)",
        "  step broken (inn.rules:11)",
    ]
    assert desk("check inn.rules").exit_code == 1


def test_a_name_that_is_not_there_gets_the_nearest(desk):
    done = desk("rulebook inn.rules raet", {"inn.rules": GAME})
    assert done.exit_code == 1 and "Did you mean `rate`?" in done.output


@pytest.mark.parametrize(
    "line",
    ['voice of guest = "Host"', 'rename "Inn" to "Pub"', 'measure "Rate" = rate', "phases day"],
)
def test_a_declaration_with_no_name_is_found_by_its_first_word(desk, line):
    word = line.split()[0]
    done = desk(f"rulebook inn.rules {word}", {"inn.rules": f"{GAME}    # Why.\n    {line}\n"})
    assert done.output.splitlines() == [f"{word} (inn.rules:13)", "  # Why.", f"  {line}"]
