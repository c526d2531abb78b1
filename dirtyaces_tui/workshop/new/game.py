"""A whole small game to start from."""

from string import Template

from dirtyaces_tui.english import titled

_STARTER = Template("""\
game $name "$title"
  "Each plays a card in turn, and the highest takes the trick. The most tricks win."

# This game works as it is. Change it into your own a line at a time, and keep this running to see
# mistakes as you save:  dirtyaces test --watch $name.rules

# Who may sit. For a game master, add:  role dealer: 1 seat, runs the table
role player: 2 to 6 seats

# A setting can be changed at the table, with no file edited.
setting hand_size: number 1 to 8 = 5
  "How many cards each player is dealt."

deck cards: standard

# What the game keeps track of. Nobody sees a pile's cards unless it is `seen by` them.
the table has
  stock: pile starting with cards
  discards: pile
  turn: player = first(players)

each player has
  hand: pile, seen by it
  played: pile, seen by everyone
  tricks: number

# A define gives a formula a name. In a formula about a list, `it` is each item.
define to_beat = max(flat(players.played), it.value)
define yet_to_play = players where it.hand is not empty and it.played is empty

# The step called `start` runs when the game begins.
step start
  shuffle stock
  for player in players
    draw hand_size from stock to player.hand

# An action is a command (/play) and a line in the menu. It is `by` a role, or by a field that holds
# a seat. `awaited` makes the table wait for it.
action play by turn awaited
  "Play a card to the trick."
  # First comes the form: what is chosen. A line such as  require NAME: TEST else "Why not"
  # would forbid some moves.
  choose card from me.hand
  hint "{card} is the highest so far." if card.value > to_beat
  # Bots make the move that scores most: here, the lowest card that leads, or else the lowest.
  prefer 20 if card.value > to_beat
  prefer 14 - card.value
  # Then come the effects.
  tell "{me} plays {card}."
  move card to me.played
  if yet_to_play is empty
    do take_trick
  else
    set turn = next(me, players where it is me or it in yet_to_play)

# Ruling: of equal cards, the one in the earlier seat takes the trick.
step take_trick
  let winner = best(players, max(it.played.value))
  set winner.tricks += 1
  set turn = winner
  # A `!` makes the line stand out in the story.
  tell "{winner} takes the trick with {winner.played}!"
  move flat(players.played) to discards

# A rule happens by itself, at the end of any move after which its test holds.
rule game_over when all(players, it.hand is empty)
  let most = max(players.tricks)
  finish players where it.tricks = most

# Panels are the screen: a box for each player, and your own cards beside the menu.
panel place for each player
  title "{it}"
  text "Tricks: {it.tricks}"
  cards it.played

panel mine for each player at hand
  cards it.hand

# `dirtyaces simulate` has bots play many games, and reports each measure.
measure "Tricks for whoever leads" = first(players).tricks

# `dirtyaces test` plays the examples.
example seated "everyone is dealt a hand"
  seat ann: player
  seat bo: player
  expect all(players, count(it.hand) = hand_size)

example "nobody plays out of turn"
  given seated
  expect can(ann, play) and not can(bo, play)

example "the higher card takes the trick"
  given seated
  move cards to stock
  move stock where it in [9C, 2D] to ann.hand
  move stock where it in [KH, 3S] to bo.hand
  ann: play 9c
  bo: play kh
  expect bo.tricks = 1 and turn is bo
""")


def small_game(name: str) -> str:
    return _STARTER.substitute(name=name, title=titled(name))
