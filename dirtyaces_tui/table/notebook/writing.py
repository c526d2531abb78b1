"""New and changed entries, from a typed line or from a file, within their writer's limits."""

from __future__ import annotations

import secrets
from collections import Counter
from itertools import chain, count
from math import inf

from attrs import evolve

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.limits import TableLimits
from dirtyaces_tui.table.notebook.markdown_file import Section, heading_for
from dirtyaces_tui.table.store.records import Member, NotebookEntry


def typed_entry(
    own: list[NotebookEntry], writer: Member, name: str, text: str, is_scene: bool
) -> NotebookEntry:
    """A new one comes last in the file, under no other heading."""
    return NotebookEntry(
        id=secrets.token_hex(8),
        owner=writer.person,
        writer=writer.name,
        name=name,
        text=text,
        position=own[-1].position + 1 if own else 0,
        heading=heading_for(name, is_scene),
        level=top_level(own),
        is_scene=is_scene,
    )


def top_level(own: list[NotebookEntry]) -> int:
    """The level at which a heading added to their file is under none but its title."""
    return next((each.level for each in reversed(own) if each.level and not each.under), 2)


def merged(
    own: list[NotebookEntry], writer: Member, sections: list[Section], longest_name: int
) -> list[NotebookEntry]:
    """All of their entries, once a file is brought in. Those that it lacks are kept.

    One whose words it changes becomes private, since the new words have not been shown.
    """
    earlier = _counterparts(own, sections)
    taken = {folded(entry.name) for entry in own}
    matched = {entry.id for entry in earlier.values()}
    entries = [entry for entry in own if entry.id not in matched]
    # Those typed since the file was last brought in stay at the end, and the rest go ahead of it.
    last = max((entry.position for entry in earlier.values()), default=inf)
    typed: list[NotebookEntry] = []
    while entries and entries[-1].position > last and not entries[-1].under:
        typed.insert(0, entries.pop())
    for index, section in enumerate(sections):
        entry = earlier.get(index)
        if entry is None:
            name = _free_name(section, taken, longest_name)
            taken.add(folded(name))
            entry = typed_entry([], writer, name, section.text, section.is_scene)
            entry = evolve(entry, name_in_file="" if name == section.name else section.name)
        entries.append(
            evolve(
                entry,
                text=section.text,
                heading=section.heading,
                level=section.level,
                under=section.under,
                is_scene=section.is_scene,
                is_shown=entry.is_shown and entry.text == section.text,
            )
        )
    level = top_level(entries)
    entries += [evolve(entry, level=level) for entry in typed]
    # Text with no heading can stand only at the top of a file.
    entries.sort(key=lambda entry: entry.level > 0)
    return [evolve(entry, position=position) for position, entry in enumerate(entries)]


def check_room(own: list[NotebookEntry], limits: TableLimits) -> None:
    """Each person has their own room, or a refusal would measure what others keep private."""
    if len(own) > limits.notebook_entries:
        most = f"{limits.notebook_entries:,} entries"
    elif sum(len(f"{each.heading}{each.text}".encode()) for each in own) > limits.notebook_size:
        most = f"{limits.notebook_size:,} bytes"
    else:
        return
    raise Refusal("limit", f"Your notebook would pass its limit of {most}. Nothing was changed.")


def _counterparts(own: list[NotebookEntry], sections: list[Section]) -> dict[int, NotebookEntry]:
    """By a section's index, the entry that it is a version of."""
    by_name: dict[str, list[NotebookEntry]] = {}
    for entry in own:
        by_name.setdefault(folded(entry.name_in_file or entry.name), []).append(entry)
    in_file = Counter(folded(section.name) for section in sections)

    def fit(entry: NotebookEntry, section: Section) -> int:
        """Less is better. "Secret" under one person is not "Secret" under another."""
        under = folded(entry.under)
        if under == folded(section.under):
            return 0 if entry.text == section.text else 1
        has_moved = not under or not section.under or under in in_file
        return 2 if entry.text == section.text or has_moved else 3

    found: dict[int, NotebookEntry] = {}
    for wanted in range(3):
        for index, section in enumerate(sections):
            candidates = [] if index in found else by_name.get(folded(section.name), [])
            if best := next((each for each in candidates if fit(each, section) == wanted), None):
                found[index] = best
                candidates.remove(best)
    return found


def _free_name(section: Section, taken: set[str], longest: int) -> str:
    name = section.name[:longest].rstrip()
    placed = f"{name} ({section.under})"
    fitting = [placed] if section.under and len(placed) <= longest else []
    numbered = (f"{name[: longest - 5]} {number}" for number in count(2))
    return next(each for each in chain([name], fitting, numbered) if folded(each) not in taken)
