"""A working variant to start from."""

from __future__ import annotations

from dirtyaces_tui.engine.setup import usual_roles
from dirtyaces_tui.english import humanised, titled
from dirtyaces_tui.language.rulebook import Rulebook

_SITTERS = ("ann", "bo", "cy", "di", "ed", "flo")
# Every name in it starts from the variant's own, so that it clashes with no game or other variant.
_STARTER = """\
variant {name} of {game} "{title}"
  "Once in a game, a {who} may call on {words}."

# This works as it is. Change it into your own rule, a line at a time.
# To change a rule that the game already has, start a line with `replace` or `extend`.

setting {name}_uses: number 1 to 9 = 1
  "How often each {who} may call on {words}."

each {role} has
  {name}_used: number

action use_{name} by {role} anytime
  "Call on {words}."
  require some_left: me.{name}_used < {name}_uses else "You have none left."
  set me.{name}_used += 1
  tell "{{me}} calls on {words}!"

example "it can be called on only once"
{seats}
  ann: use_{name}
  expect ann.{name}_used = 1
  ann: use_{name}
  expect refused by some_left
"""


def small_variant(name: str, book: Rulebook) -> str:
    roles = sorted(usual_roles(book), key=lambda role: book.roles[role].runs_table)
    names = [*_SITTERS, *(f"guest{number}" for number in range(len(roles)))]
    return _STARTER.format(
        name=name,
        game=book.game.name,
        title=titled(name),
        words=humanised(name),
        role=roles[0],
        who=humanised(roles[0]),
        seats="\n".join(f"  seat {who}: {role}" for who, role in zip(names, roles, strict=False)),
    )
