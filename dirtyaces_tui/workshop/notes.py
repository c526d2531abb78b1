"""Remarks on rules that work, but probably not as their author meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dirtyaces_tui.language.diagnostics import Diagnostic
from dirtyaces_tui.language.source import Place


def blank_notes(places: Iterable[Place]) -> Iterator[str]:
    for place in dict.fromkeys(places):
        message = f'Note: readers see "?" here, since {place.quoted} comes from a secret.'
        yield Diagnostic(place, message, "To show it, use `reveal` in place of `tell`.").render()
