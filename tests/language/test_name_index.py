"""The index of names, on files that are whole and files that are half typed."""

from random import Random

import pytest

from dirtyaces_tui.language.checker import load
from dirtyaces_tui.language.library import Library
from dirtyaces_tui.language.name_index import NameIndex
from dirtyaces_tui.language.source import Source

GAME = Source(
    "game.rules",
    """\
game inn "Inn"
role player: 2 to 4 seats
phases rest, brawl

the table has
  # What the house holds.
  pot: number

each player has
  pot: number
  purse: number

# Ruling: a brawl pays double.
define prize(share: number) = pot * share

step brawl
  set pot += prize(2)  # not purse

action brawl by player in rest
  "Start a brawl over the pot."
  let prize = 3
  set me.pot += prize
  tell "A purse of {me.purse}, and {{pot}}."
  do brawl
  ask players to duck "Duck?"
    set phase = brawl

example "it pays"
  seat ann: player
  ann: brawl
""",
)


def at(line):
    """A variant that ends in these lines, and where the | is in it."""
    text = f'variant mine of inn "Mine"\n\n{line}'
    source = Source("mine.rules", text.replace("|", ""))
    return NameIndex([GAME, source]), source, text.index("|")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("extend step br|awl", ["step brawl", "extend step brawl"]),
        ("step mine\n  do brawl|", ["step brawl"]),
        ("step mine\n  set phase = |brawl", ["phase brawl"]),
        ("rule mine after du|ck", ["question duck"]),
        ("define mine = (((po|t +", ["field table.pot"]),
        ('step mine\n  tell "{first(players).po|t}', ["field player.pot"]),
        ("define mine = count(play|ers)", ["role player"]),
        ("define mine = cou|nt(players)", ["function count"]),
        ("define mine(pot: number) = p|ot", ["value pot"]),
        ("replace define prize(share: number) = previ|ous", ["define prize"]),
        ('example "x"\n  ann: /bra|wl', ["action brawl"]),
        ('step mine\n  tell "the po|t"', []),
        ("# the po|t", []),
    ],
)
def test_a_word_means_what_can_stand_where_it_does(line, meant):
    index, source, offset = at(line)
    assert [each.title for each in index.meanings(source, offset)] == meant


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("action mine\n  set me.|", ["pot", "purse"]),
        ("action mine\n  choose price: number\n  set pot += pri|", ["price", "prize"]),
        ("extend action |", ["brawl"]),
        ("action mine by player in |", ["rest", "brawl"]),
        ("define mine = pla|", ["player", "players"]),
        ('action mine\n  tell "The pri|', []),
        ('action mine\n  tell "The {pri|', ["prize"]),
    ],
)
def test_completion_offers_what_fits(line, words):
    index, source, offset = at(line)
    assert list(index.completions(source, offset)[1]) == words


def test_users_leave_out_comments_prose_and_other_things_of_that_name():
    index = NameIndex([GAME])
    users = {
        each.title: [(user.title, place.line) for user, place in index.uses(each)]
        for name in ("prize", "purse", "brawl")
        for each in index.named(name)
    }
    assert users == {
        "define prize": [("step brawl", 17)],
        "field player.purse": [("action brawl", 23)],
        "phase brawl": [("action brawl", 26)],
        "step brawl": [("action brawl", 24)],
        "action brawl": [('example "it pays"', 30)],
    }
    assert index.named("table.pot")[0].text == "# What the house holds.\npot: number"


@pytest.mark.parametrize("game", Library.shipped().games.values(), ids=lambda game: game.name)
def test_it_finds_all_that_the_checker_does(game):
    book, index = load(game.sources), NameIndex(game.sources)
    found = {(each.kind, each.name) for each in index.declared}
    groups = {"define": book.defines, "action": book.actions, "rule": book.rules}
    groups |= {"setting": book.settings, "phase": book.phases, "lookup": book.lookups}
    groups["field"] = [name for kind in book.kinds.values() for name in kind.fields]
    missing = {(kind, name) for kind, names in groups.items() for name in names} - found
    assert missing <= {("field", "phase"), ("phase", "play")}


def test_no_cut_or_slip_makes_it_fail():
    random = Random(1)
    for _ in range(300):
        cut, gap = sorted(random.sample(range(len(GAME.text)), 2))
        text = (
            GAME.text[:cut] + random.choice(['"', '"""', "{", "\r\n", "É", "#"]) + GAME.text[gap:]
        )
        source = Source("cut.rules", text)
        index, offset = NameIndex([source]), random.randint(0, len(text))
        for each in (
            *index.meanings(source, offset),
            *index.completions(source, offset)[1].values(),
        ):
            assert each.name in each.heading
