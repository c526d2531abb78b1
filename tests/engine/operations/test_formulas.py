"""What formulas and the built-in functions come to."""

import pytest

from tests.support.games import Table

RULES = """
lookup size
  small: 1
  large: 10
lookup motto by hearts, spades
  small: "a", "b"
  large: "c", "d"
each player has
  bid: number or none
each hero has
  might: number
define double(number: number) = number * 2
define factorial(number: number) = if number < 2 then 1 else number * factorial(number - 1)
define is_even(number: number) = number = 0 or is_odd(number - 1)
define is_odd(number: number) = number > 0 and is_even(number - 1)
define last = 7
define grade(score: number) =
  if score > 9 then "high"
  else if score > 4 then "fair"
  else "low"
step start
  draw 3 from deck to players[1].hand
  set players[2].bid = 4
"""


@pytest.fixture(scope="module")
def table():
    return Table(RULES)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3 - -4", "11"),
        ("[7 / 2, -7 / 2, 7 mod 3, -1 mod 4]", "3, -4, 1 and 3"),
        ("[1 < 2, 2 <= 2, 1 > 2, 1 >= 2, 1 = 1, 1 is not 1]", "yes, yes, no, no, yes and no"),
        ("not yes or yes and no", "no"),
        ("no and 1 / 0 = 1", "no"),
        ("if pot = 0 then hearts else none", "hearts"),
        ('"a" + "{1 + 1}" + "{{b}}"', "a2{b}"),
        ('["" is empty, "a" is empty, deck is not empty]', "yes, no and yes"),
        ("[count(deck), count(deck, it.rank is ace), count([])]", "49, 4 and 0"),
        ("[first(deck), last(deck), first(deck, it.suit is clubs)]", "5♥ A♠ 2♣"),
        ("first(discards)", "none"),
        ("[deck[1], deck[99]]", "5♥ none"),
        ("take(deck, 2) + take(deck, -1)", "5♥ 6♥"),
        ("sum(players[1].hand.value)", "9"),
        ("sum(players, it.chips * 2)", "12"),
        ("[min([3, 1]), max(3, 1, 5), max([]), min(deck.value)]", "1, 5, 0 and 2"),
        ("[sum(players.bid), min(players.bid)]", "4 and 4"),
        ("[any(deck, it is AS), any([], yes), all([], no), all([yes, no])]", "yes, no, yes and no"),
        ("map([1, 2], it * it)", "1 and 4"),
        ("best(players, count(it.hand))", "ann"),
        ("best(players, it.chips)", "ann"),
        ("best(players[1].hand, it.rank)", "4♥"),
        ("flat([[1], [], [2, 3]])", "1, 2 and 3"),
        ("flat(players.hand)", "2♥ 3♥ 4♥"),
        ("distinct([2, 1, 2])", "2 and 1"),
        ("[position(clubs, suits), position(9, [1])]", "3 and none"),
        ("range(2, 4) + range(1, 0)", "2, 3 and 4"),
        ("[1, 2, 1] - 1 + 3 + [4]", "2, 3 and 4"),
        ("count(shuffled(deck))", "49"),
        ("spread(6, suits)", "hearts 2, diamonds 2, clubs 1, spades 1"),
        ("spread(3, take(suits, 1))[clubs]", "0"),
        ("[2H in players[1].hand, 2H in deck, 2H not in deck]", "yes, no and yes"),
        ("[10H.rank is ten, JH.value = 11]", "yes and yes"),
        ("[first(deck).rank < jack, ace > king]", "yes and yes"),
        ("deck where it.suit is spades where it.value > 12", "K♠ A♠"),
        ("map(suits, count(deck where it.rank is two))", "3, 3, 3 and 3"),
        ("[size[large], sum(map(sizes, size[it]))]", "10 and 11"),
        ("motto[large, hearts] + motto[small][spades]", "cb"),
        ("[double(4), factorial(5)]", "8 and 120"),
        ("[is_even(6), is_odd(6)]", "yes and no"),
        ("last + last([1, 2])", "9"),
        ("[grade(10), grade(5), grade(0)]", "high, fair and low"),
        ("[count(seats), count(ranks), count(heroes), count(cards)]", "3, 13, 0 and 52"),
        ("[dealer.name, first(players).name]", "dee and ann"),
        ("map(seats, it is player)", "no, yes and yes"),
        ("[players[1].bid exists, players[1].bid is none]", "no and yes"),
        ("poker([AS, AH, 2C, 2D, 9H]).kind", "two pair"),
        ("poker([AS, AH, 9D]).suits", "hearts and spades"),
        ("poker([AS]).strength > poker([KS]).strength", "yes"),
        ("poker(best_poker(deck)).kind is straight_flush", "yes"),
        ("count(peek(deck))", "49"),
    ],
)  # fmt: skip
def test_a_formula_has_its_value(table, formula, value):
    assert table.read(formula) == value


def test_a_name_used_twice_keeps_both_values():
    table = Table("""
        define total(groups: list of card) = count(groups)
        action go
          let item = 1
          let item = [[deck], [discards]]
          let all_of_them = item + [[cards]]
          set pot = count(item)
        """)
    assert table.play("ann: go").read("pot") == "2"


def test_a_word_with_two_meanings_takes_the_one_that_fits():
    table = Table("""
        the table has
          hearts: number = 5
          rest: flag
        action go
          set phase = rest
          set rest = first(deck).suit is hearts and hearts = 5
        """)
    assert table.play("ann: go").read("rest and phase is rest") == "yes"


def test_keywords_are_not_reserved():
    table = Table("""
        the table has
          draw: number
          table: pile
          move: number = 2
        action set
          choose from: number 1 to 3
          set draw = from + move
          draw draw from deck to table
        """)
    assert table.play("ann: set 1").read("count(table)") == "3"


def test_an_else_if_that_holds_a_formula_is_still_a_branch():
    table = Table("""
        action go
          if pot > 0
            set pot = 1
          else if pot < (if yes then 1 else 0)
            set pot = 2
        """)
    assert table.play("ann: go").read("pot") == "2"


def test_a_let_keeps_a_piles_cards_even_beside_that_pile():
    table = Table("""
        action probe by player
          let before = me.hand
          draw 1 from deck to me.hand
          reveal "{count(me.hand - before)} {me.hand = before}"
    """)
    table.play("ann: probe")
    assert table.told() == ["1 no"]
