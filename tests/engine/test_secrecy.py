"""Everything that a seat reads is worked out as that seat."""

from textwrap import dedent, indent

import pytest

from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.view.fault_report import explain_fault
from tests.support.games import Table

# Ann holds 2♥ 3♥, Bo holds 4♥ 5♥, and 6♥ tops the deck.
DEALT = """
each player has
  wish: number = 7, seen by it
each card has
  weight: number = 1
the table has
  pointer: card or none
step start
  for player in players
    draw 2 from deck to player.hand
"""


def dealt(rules):
    return Table(DEALT + dedent(rules))


def after(effects):
    return dealt("action go by player\n" + indent(dedent(effects).strip(), "  ")).play("ann: go")


@pytest.mark.parametrize(
    ("effects", "ann_reads", "others_read"),
    [
        ('tell "{me.hand}"', "2♥ 3♥", "[?] [?]"),
        ('tell "{count(me.hand)} {count(deck)}"', "2 48", "2 48"),
        ('tell "{me.wish}"', "7", "?"),
        ('tell "{first(me.hand).suit}"', "hearts", "?"),
        ('tell "{first(me.hand).weight}"', "1", "?"),
        ('tell "{first(deck)} {first(deck).rank}"', "[?] ?", "[?] ?"),
        ('tell "{2H in me.hand}"', "yes", "?"),
        ('tell "{poker(me.hand).kind}"', "high card", "?"),
        ('tell "{me.hand where it.value > 2}"', "3♥", "?"),
        ('tell "{if me.wish > 1 then 1 else 0}"', "1", "?"),
        ('let sum = me.wish + 1\nlet more = sum * 2\ntell "{more}"', "16", "?"),
        ('let words = "I hold {me.hand}"\ntell "{words}"', "I hold 2♥ 3♥", "?"),
        ('for value in take(me.hand.value, 1)\n  tell "{value}"', "2", "?"),
        ('tell "{peek(first(deck))} {peek(me.wish)}"', "6♥ 7", "6♥ 7"),
        ('reveal "{me.hand} {me.wish}"', "2♥ 3♥ 7", "2♥ 3♥ 7"),
        ('if me.wish = 7\n  tell "Lucky."', "Lucky.", "Lucky."),
        ('let top = first(deck)\ntell "{top}"\nmove top to me.hand', "6♥", "[?]"),
        ('let top = first(deck)\ntell "{top} {top.value}"\nmove top to discards', "6♥ 6", "6♥ 6"),
        ('let top = first(me.hand)\nmove top to deck\ntell "{top}"', "2♥", "[?]"),
    ],
)
def test_a_tell_shows_each_reader_only_what_they_know(effects, ann_reads, others_read):
    table = after(effects)
    assert [table.told(name) for name in ("ann", "bo", "dee", None)] == [
        *([ann_reads], [others_read], [others_read], [others_read])
    ]


def test_a_tell_or_a_reveal_can_be_for_some_seats_only():
    table = after('tell "Psst." to dealer\nreveal "{first(deck)}" to me\ntell "All." to everyone')
    assert [table.told(name) for name in ("ann", "dee", None)] == [
        *(["6♥", "All."], ["Psst.", "All."], ["All."])
    ]


def test_a_card_passed_face_down_shows_only_to_those_who_saw_it():
    table = dealt("""
        action pass by player
          choose card from me.hand
          move card to players[2].hand
          tell "{card}"
        """).play("ann: pass 3h")
    assert [table.told(name) for name in ("ann", "bo", "dee")] == [["3♥"], ["3♥"], ["[?]"]]


def test_a_card_cannot_be_followed_through_a_shuffle():
    table = after("""
        let mine = first(me.hand)
        move mine to deck
        tell "{mine}"
        shuffle deck
        move deck to discards
        """)
    assert (table.told("ann"), table.told("bo")) == (["2♥"], ["[?]"])


def test_a_secret_stays_secret_through_steps_the_queue_and_a_save():
    table = dealt("""
        step say(number: number, words: text, listeners: list of seat)
          tell "{number} {words}" to listeners
        step pass_on(number: number)
          then say(number + 1, "{9C}", everyone)
        action go by player
          ask dealer to wait "Wait."
            set pot = 1
          do pass_on(me.wish)
        """)
    table.play("ann: go").reload().play("dee: wait")
    assert (table.told("ann"), table.told()) == (["8 9♣"], ["? 9♣"])
    assert ("card", "9C") in table.last.told[0].public


def test_a_question_shows_each_seat_only_what_it_knows():
    table = after("""
        let card = first(me.hand)
        let wish = me.wish
        ask players to guess "{card} {wish}"
          set pot = wish
        """).reload()
    prompts = [table.look(name)["questions"][0]["prompt"] for name in ("ann", "bo")]
    assert prompts == ["2♥ 7", "[?] ?"]
    assert table.play("bo: guess").read("pot") == "7"


@pytest.mark.parametrize(
    "line",
    [
        'require odd: other.wish > 0 else "No."',
        'require odd: 4H in other.hand else "No."',
        'require odd: first(cards where it is 4H) in other.hand else "No."',
        'require odd: first(other.hand).weight = 1 else "No."',
        "choose card from other.hand",
        "choose amount: number default other.wish",
    ],
)
def test_a_form_that_reads_a_secret_is_a_fault(line):
    table = dealt(f"action go by player\n  let other = players[2]\n  {line}\n  set pot = 1")
    assert "cannot see" in table.fault("ann: go").message
    assert table.moves("ann") == []


def test_a_refusal_and_a_hint_hide_what_their_reader_cannot_see():
    table = dealt('action go\n  require never: no else "{players.wish} {first(deck)}"')
    assert str(table.refusal("ann: go")) == "? [?]"


def test_choices_are_sorted_and_never_in_pile_order():
    table = dealt("""
        rule mix after start
          shuffle deck
        action fetch
          choose card from peek(deck) where it.rank is ace
        """)
    assert table.moves("ann")[0]["examples"] == [f"/fetch A{suit}" for suit in "HDCS"]


def test_can_is_worked_out_as_that_seat_and_its_answer_is_public():
    table = dealt("""
        action low by player
          choose card from me.hand where it.value < 4
        panel board
          text "{map(players, can(it, low))}"
        """)
    assert table.lines()[0]["text"] == "yes and no"


def test_a_view_has_backs_for_hidden_cards_and_nothing_for_hidden_fields():
    table = after("set pointer = first(me.hand)")
    ann, bo = table.look("ann"), table.look("bo")
    assert ann["seats"][1]["fields"] == {"hand": ["2H", "3H"], "chips": 3, "wish": 7}
    assert bo["seats"][1]["fields"] == {"hand": [None, None], "chips": 3, "wish": {"hidden": True}}
    assert (ann["table"]["pointer"], bo["table"]["pointer"]) == ("2H", None)


def test_a_panel_shows_backs_and_question_marks_and_leaves_out_what_hangs_on_a_secret():
    table = dealt("""
        panel board
          cards players[1].hand
          text "{players[1].wish}"
          pips players[1].wish
          text "Lucky" if players[1].wish = 7
        """)
    assert table.lines("bo") == [
        {"kind": "cards", "cards": [None, None]},
        {"kind": "text", "text": "?"},
        {"kind": "pips", "number": None, "of": None},
    ]
    assert len(table.lines("ann")) == 4


def test_a_peek_in_one_line_of_a_panel_does_not_show_the_pile_in_another():
    table = dealt("""
        panel board
          cards players[1].hand
          text "{count(peek(players[1].hand) where it.value = 2)}"
          text "{players[1].hand}"
        """)
    assert table.lines("bo") == [
        {"kind": "cards", "cards": [None, None]},
        {"kind": "text", "text": "1"},
        {"kind": "text", "text": "[?] [?]"},
    ]


def test_a_label_is_read_as_its_reader():
    table = dealt("""
        each plot called "plot of {it.size}" has
          owner: player
          size: number = 5, seen by it.owner
        action go by player
          create plot: plot with owner = me
          tell "{plot}"
        """).play("ann: go")
    assert (table.told("ann"), table.told("bo")) == (["plot of 5"], ["?"])
    assert table.look("bo")["things"][0]["label"] == "plot of ?"


def test_who_sees_a_pile_can_change_with_play():
    table = dealt("""
        the table has
          kitty: pile, seen by (if phase is rest then everyone else [dealer])
        action go
          draw 1 from deck to kitty
        action show
          set phase = rest
        """).play("ann: go")
    assert [table.look(name)["table"]["kitty"] for name in ("dee", None)] == [["6H"], [None]]
    assert table.play("ann: show").look()["table"]["kitty"] == ["6H"]


def test_a_faulty_seen_by_shows_nobody():
    table = dealt("the table has\n  code: number = 42, seen by players[1 / pot]")
    assert table.look("ann")["table"]["code"] == {"hidden": True}


def test_a_fault_is_explained_with_only_the_values_its_reader_may_see():
    table = dealt("""
        step weigh(card: card, wish: number)
          set pot = wish / pot
        action go by player
          choose card from me.hand
          do weigh(card, me.wish)
        """)
    fault, game = table.fault("ann: go 3h"), table.game
    assert "card = 3♥, wish = 7" in explain_fault(fault, Run(game.program, game.state))
    for_dealer = explain_fault(fault, game.reading_as(table.seat("dee")))
    assert "card = ?, wish = ?" in for_dealer
    assert "3♥" not in for_dealer
