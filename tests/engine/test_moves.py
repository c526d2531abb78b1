"""How a move runs: its form, its effects, and all that it sets off."""

import pytest

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.engine.view.form_preview import preview
from tests.support.games import Table


def previewed(table, name, **given):
    seat = table.seat(name)
    return preview(table.game.reading_as(seat), table.game.openings(seat)[0], given)


def test_an_action_is_only_for_its_roles_and_phases():
    table = Table("action go by player in rest\n  set pot = 1")
    assert table.refusal("dee: go").reason == "role"
    assert table.refusal("ann: go").reason == "phase"


def test_a_failed_require_refuses_in_its_own_words():
    table = Table('action go by player\n  require rich: me.chips > 5 else "Only {me.chips}."')
    refusal = table.refusal("ann: go")
    assert (refusal.reason, str(refusal), refusal.confirmable) == ("rich", "Only 3.", False)


def test_a_warning_can_be_confirmed_past():
    table = Table('action go\n  warn early: pot > 0 else "Too soon."\n  set pot = 1')
    assert table.refusal("ann: go").confirmable
    assert table.play("ann: go !").read("pot") == "1"


def test_checks_can_stand_under_if_and_for():
    table = Table("""
        action go
          choose amount: number
          for player in players
            if amount > 0
              require afford: player.chips >= amount else "{player} cannot."
          set pot = amount
        """)
    assert str(table.refusal("dee: go 4")) == "ann cannot."
    assert table.play("dee: go 3").read("pot") == "3"


def test_hint_and_prefer_belong_to_the_form_wherever_they_stand():
    table = Table("""
        action go
          choose amount: number 1 to 3
          set pot = amount
          let twice = amount * 2
          hint "Makes {twice}." if amount > 1
          prefer 5 if amount = 2
        """)
    form = previewed(table, "ann")
    assert (form.command, [plain(hint) for hint in form.hints]) == ("/go amount=2", ["Makes 4."])
    assert previewed(table, "ann", amount="1").hints == ()


def test_a_preview_says_which_options_would_be_refused():
    table = Table('action go\n  choose suit: suit\n  require red: suit is not clubs else "No."')
    options = previewed(table, "ann").fields[0].options
    assert [option.word for option in options if option.refusal] == ["clubs"]


def test_a_faulty_warning_does_not_break_a_preview():
    table = Table('action go\n  warn odd: no else "{1 / pot}"')
    assert plain(previewed(table, "ann").refusal) == "The rules have a fault here."


def test_do_runs_now_and_what_an_entry_queues_runs_before_older_entries():
    table = Table("""
        step say(words: text)
          tell "{words}"
        step outer
          then say("inner")
          tell "outer"
        action go
          then outer
          then say("last")
          do say("now")
        """)
    assert table.play("ann: go").told() == ["now", "outer", "inner", "last"]


def test_after_has_the_choices_and_runs_before_what_was_queued():
    table = Table("""
        step later(amount: number)
          tell "later"
        action go
          choose amount: number
          then later(amount + 1)
        rule echo after go
          tell "{me} chose {amount}"
        rule again after later
          tell "with {amount}"
        """)
    assert table.play("ann: go 4").told() == ["ann chose 4", "later", "with 5"]


ASKING = """
    action go
      ask players to answer "How many, {me}?" or skip
        choose amount: number 1 to 3
        set pot += amount
      then count_up
    step count_up
      tell "{pot}"
    action chat anytime
      tell "hello"
    rule thanks after answer
      tell "thanks for {amount}"
    """


def test_the_queue_waits_until_no_question_is_open():
    table = Table(ASKING).play("dee: go", "bo: answer 2")
    assert table.told() == ["thanks for 2"]
    assert table.reload().play("ann: skip").told() == ["2"]


def test_while_a_question_is_open_only_answers_and_anytime_actions_are_legal():
    table = Table(ASKING).play("dee: go")
    assert table.refusal("dee: go").reason == "question"
    assert table.refusal("dee: answer 1").reason == "question"
    assert table.play("dee: chat").told() == ["hello"]
    assert table.look("ann")["questions"] == [{"action": "answer", "prompt": "How many, ann?"}]


@pytest.mark.parametrize(
    ("declaration", "name"), [("rule greet after start", "greet"), ("step start", "answer")]
)
def test_a_question_is_named_after_its_rule(declaration, name):
    table = Table(f'{declaration}\n  ask dealer "Ready?"\n    set pot = 1')
    assert table.refusal("dee: skip").reason == "question"
    assert table.play(f"dee: {name}").read("pot") == "1"


def test_a_question_lapses_when_its_opening_require_fails():
    table = Table("""
        action go
          ask players to grab "Quick!"
            require left: pot = 0 else "Gone."
            set pot = 1
        """)
    assert table.play("dee: go").look()["awaited"] == ["ann", "bo"]
    assert table.play("bo: grab").look()["awaited"] == []


def test_a_question_with_no_choices_lapses():
    table = Table('action go\n  ask players to drop "Which?"\n    choose card from me.hand')
    assert table.play("dee: go").game.state.questions == []


def test_a_question_never_lapses_because_the_search_gave_up():
    table = Table("""
        action go
          ask me to guess "The word?"
            choose word: text
            require right: word is "swordfish" else "No."
            set pot = 1
        """)
    assert table.play("ann: go", "ann: guess swordfish").read("pot") == "1"


def test_when_rules_run_in_order_once_for_each_binding_until_none_fires():
    table = Table("""
        rule second when pot = 1
          tell "second"
        rule pay for player in players when phase is rest
          set pot = 1
          tell "pay {player}"
        action go
          set phase = rest
        """)
    assert table.play("dee: go").told() == ["pay ann", "second", "pay bo"]
    assert table.play("dee: go").told() == ["second", "pay ann", "pay bo"]


def test_when_rules_wait_for_questions_and_the_queue():
    table = Table(ASKING + "rule watch when pot > 0\n      set phase = rest")
    assert table.play("dee: go", "ann: answer 1").read("phase") == "play"
    assert table.play("bo: skip").read("phase") == "rest"


DEBTS = """
    each debt has
      held: pile
    each note has
      about: debt
    the table has
      newest: debt or none
      open: list of debt
    step start
      create debt: debt
      create note: note with about = debt
      set newest = debt
      set open = [debt]
    step mention(debt: debt)
      tell "required"
    step maybe(debt: debt or none)
      tell "optional {debt}"
    """


def test_remove_clears_pointers_and_drops_what_requires_the_thing():
    table = Table(DEBTS + "action go\n      remove newest").play("ann: go")
    assert table.read('"{newest} {open} {notes}"') == "none none none"


def test_remove_drops_queued_entries_that_require_the_thing():
    table = Table(
        DEBTS
        + "action go\n      then mention(newest)\n      then maybe(newest)\n      remove debts"
    )
    assert table.play("ann: go").told() == ["optional none"]


def test_remove_drops_a_question_about_the_thing():
    table = Table(f"""{DEBTS}
    action go
      let debt = first(debts)
      ask me to settle "Settle it?"
        require empty_handed: debt.held is empty else "No."
    action forgive anytime
      remove debts
    """)
    assert table.play("ann: go", "bo: forgive").game.state.questions == []


def test_removing_a_thing_that_holds_cards_is_a_fault():
    table = Table(DEBTS + "action go\n      draw 1 from deck to newest.held\n      remove newest")
    assert "still holds cards" in table.fault("ann: go").message


def test_a_fault_undoes_everything_that_the_move_did():
    table = Table(f"""{DEBTS}
    action go by player
      shuffle deck
      draw 3 from deck to me.hand
      remove newest
      create other: debt
      then maybe(other)
      ask me "Well?"
        set pot = 1
      finish [me]
      set pot = 1 / pot
    """)
    assert table.fault("ann: go").place.text == "pot"
    assert not table.game.state.things()[0].removed


def test_awaited_are_those_who_can_do_an_awaited_action():
    table = Table("""
        action go by player awaited
          require first_seat: me is first(players) else "No."
        action idle
          set pot = 1
        """)
    assert table.look()["awaited"] == ["ann"]


def test_finish_names_the_winners_and_closes_every_action():
    table = Table("step later\n  set pot = 1\naction go anytime\n  then later\n  finish players")
    look = table.play("ann: go").look()
    assert (look["finished"], look["winners"], look["table"]["pot"]) == (True, ["ann", "bo"], 0)
    assert table.refusal("ann: go").reason == "finished"


def test_can_asks_whether_a_seat_has_such_a_move():
    table = Table("""
        step start
          draw 1 from deck to players[1].hand
        action play by player
          choose card from me.hand
        """)
    assert table.read("map(seats, can(it, play))") == "no, yes and no"
    assert table.read("[can(players[1], play, 2H), can(players[1], play, 3H)]") == "yes and no"


def test_moves_are_listed_best_first_with_defaults_and_placeholders():
    table = Table("""
        action name
          choose title: text
          choose loud: flag default no
          prefer -1
        action bid
          choose amount: number 1 to 2
          prefer amount
        action never
          require impossible: no else "No."
        """)
    assert [move["examples"][:2] for move in table.moves("ann")] == [
        ["/bid 2", "/bid 1"],
        ["/name Title"],
    ]


def test_a_spread_that_must_reach_a_total_is_found():
    table = Table("""
        action share
          choose points: number 0 to 9 per suit
          require total: sum(points) = 13 else "Thirteen."
          set pot = sum(points)
        """)
    assert table.play(f"ann: {table.moves('ann')[0]['examples'][0]}").read("pot") == "13"
