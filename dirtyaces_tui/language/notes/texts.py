"""Words the notes on texts: a `tell` that shows "?", and a `rename` that changes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dirtyaces_tui.language.diagnostics import Diagnostic
from dirtyaces_tui.language.source import Place


def blank_notes(places: Iterable[Place]) -> Iterator[str]:
    for place in dict.fromkeys(places):
        message = f'Note: readers see "?" here, since {place.quoted} comes from a secret.'
        yield Diagnostic(place, message, "To show it, use `reveal` in place of `tell`.").render()


def rename_notes(places: Iterable[Place]) -> Iterator[str]:
    for place in places:
        fix = "It needs the whole word, with the same capitals, and leaves the rules' names alone."
        yield Diagnostic(place, "Note: no text has this, so nothing is renamed.", fix).render()
