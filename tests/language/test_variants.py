"""What variants do to a game, and to each other."""

import pytest

from tests.support.games import Table, mistakes

GAME = """
setting size: number 1 to 9 = 5
lookup level
  easy: 1
define bonus(base: number) = base + 1
step reward(amount: number)
  tell "reward {amount}"
action rest by player in play
  choose amount: number 1 to 3
  do reward(amount)
rule watch after rest
  tell "watched"
panel board
  text "board"
"""
PLUS_TEN = "replace define bonus(base: number) = previous + 10"
DOUBLED = "replace define bonus(base: number) = previous * 2"
FLAT = "replace define bonus(base: number) = 100"


def test_previous_is_what_was_replaced_so_variants_stack():
    assert Table(GAME, PLUS_TEN, DOUBLED).read("bonus(1)") == "24"


def test_previous_can_be_given_other_values():
    variant = "replace define bonus(base: number) = previous(base * 5)"
    assert Table(GAME, variant).read("bonus(1)") == "6"


@pytest.mark.parametrize("variants", [(FLAT, PLUS_TEN), (PLUS_TEN, FLAT)])
def test_the_replacement_without_previous_goes_at_the_bottom(variants):
    assert Table(GAME, *variants).read("bonus(1)") == "110"


@pytest.mark.parametrize(
    "variants",
    [
        (FLAT, FLAT),
        ("define extra = 1", "define extra = 2"),
        ("the table has\n  extra: number", "the table has\n  extra: number"),
        ("extend action rest\n  set pot = 1", "remove action rest"),
    ],
)
def test_a_clash_names_both_variants(variants):
    (diagnostic,) = mistakes(GAME, *variants).diagnostics
    assert "`one` and `two` clash" in diagnostic.message


def test_extend_action_adds_to_the_form_and_to_the_effects():
    table = Table(
        GAME,
        """
        extend action rest
          choose loud: flag default no
          require afford: me.chips > amount else "Too dear."
          tell "loud {loud}"
        """,
    )
    assert table.refusal("ann: rest 3").reason == "afford"
    assert table.play("ann: rest 2 yes").told() == ["reward 2", "loud yes", "watched"]


def test_a_replaced_action_can_keep_its_form_and_do_what_it_did():
    table = Table(GAME, 'replace action rest\n  tell "first {amount}"\n  do previous')
    assert table.play("ann: rest 2").told() == ["first 2", "reward 2", "watched"]
    assert table.refusal("dee: rest 2").reason == "role"


def test_a_replaced_step_can_queue_what_it_replaced_across_a_save():
    variant = """
        replace step reward(amount: number)
          ask dealer to allow "Well?"
            set pot = 1
          then previous
        """
    table = Table(GAME, variant).play("ann: rest 2").reload()
    assert table.play("dee: allow").told() == ["reward 2"]


def test_steps_rules_and_panels_can_be_extended():
    variant = """
        extend step reward
          tell "and {amount}"
        extend rule watch
          tell "twice"
        extend panel board
          text "more"
        """
    table = Table(GAME, variant).play("ann: rest 1")
    assert table.told() == ["reward 1", "and 1", "watched", "twice"]
    assert [line["text"] for line in table.lines()] == ["board", "more"]


def test_phases_decks_and_lookups_can_be_extended():
    variant = "extend phases duel\nextend deck cards: 2 jokers\nextend lookup level\n  hard: 9"
    assert Table(GAME, variant).read("[count(phases), count(deck), level[hard]]") == "3, 54 and 9"


def test_settings_roles_and_fields_can_be_replaced():
    variant = """
        replace setting size: number 1 to 9 = previous - 2
        replace role player: 1 to 6 seats
        replace each player has
          chips: number = size
        """
    table = Table(GAME, variant, seats=[(name, "player") for name in "abcdef"])
    assert table.read("sum(players.chips)") == "18"


def test_what_is_removed_is_gone_with_the_rules_that_follow_it():
    assert Table(GAME, "remove step reward\nremove rule watch").play("ann: rest 1").told() == []
    table = Table(GAME, "remove action rest\nremove panel board\nremove field player.chips")
    assert table.refusal("ann: rest 1").reason == "command"
    assert "chips" not in table.look()["seats"][1]["fields"]


def test_one_variant_can_build_on_what_another_adds():
    table = Table(GAME, "replace define extra = previous + 1", "define extra = 1")
    assert table.read("extra") == "2"
