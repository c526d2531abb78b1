"""Who sits where when nobody says: for simulations and for practice."""

from __future__ import annotations

from dirtyaces_tui.engine.errors import Refusal
from dirtyaces_tui.language.rulebook import Rulebook

USUAL_PLAYERS = 4


def usual_roles(book: Rulebook, players: int | None = None) -> list[str]:
    """A role for each seat. `players` counts all but whoever runs the table."""
    playing = [role for role in book.roles.values() if not role.runs_table]
    counts = {role.name: max(role.least, role.runs_table) for role in book.roles.values()}
    least, most = sum(role.least for role in playing), sum(role.most for role in playing)
    if players is not None and not least <= players <= most:
        raise Refusal("role", f"{book.game.title} seats from {least} to {most} players.")
    wanted = max(least, min(most, USUAL_PLAYERS if players is None else players))
    for _ in range(wanted - least):
        roomy = [role for role in playing if counts[role.name] < role.most]
        counts[min(roomy, key=lambda role: counts[role.name]).name] += 1
    return [name for name, count in counts.items() for _ in range(count)]
