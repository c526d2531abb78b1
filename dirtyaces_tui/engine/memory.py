"""What one look at a game takes over from the look before: all that has not changed between.

A value is never changed in place (pieces.py), so what has changed is found by comparing references,
whatever changed it. Which formulas read it is known from the rules alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from operator import is_
from typing import Any

from dirtyaces_tui.engine.pieces import Pile
from dirtyaces_tui.engine.state import State
from dirtyaces_tui.language.panels import shows
from dirtyaces_tui.language.rulebook import Node, Routine, Rulebook

# For each formula, field, form or panel: what was found for each of its arguments.
Memory = defaultdict[Hashable, dict[Any, Any]]

_MOST_KEPT = 3_000
# What can be read, beside a field's name or a formula. No field can have these names.
_THINGS = "every {}"
_FORMS = "forms called {}"
_QUESTIONS = "the questions"
_PLACES = "where each card lies"
_EVERYTHING = "the seats, the settings and the labels"


class Dependants:
    """For each thing that can be read, what reads it."""

    def __init__(self, book: Rulebook) -> None:
        self._of: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._formulas: set[Routine] = set()
        self._waiting: list[tuple[Hashable, Node]] = []
        for kind in book.kinds.values():
            self._waiting.append((_EVERYTHING, kind.label))
            for name, field in kind.fields.items():
                self._waiting.append((field, field.seen_by))
                self._of[field].add(name)
                if field.is_pile:
                    self._of[name].add(_PLACES)
        for routine in (*book.actions.values(), *book.questions.values()):
            assert routine.form is not None
            self._waiting += [(routine, part) for part in routine.form.parts]
            self._of[routine].add(_FORMS.format(routine.name))
            if any(each.type.innermost.kind == "card" for each in routine.parameters):
                self._of[_PLACES].add(routine)
        for panel in book.panels.values():
            self._waiting.append((panel, panel.condition))
            for line in panel.body.children:
                self._waiting.append((line, line))
                self._of[line].add(panel)
                if shows(line, "mark"):
                    self._of[line].add((panel, "marks"))
                if shows(line, "cards", "slots"):
                    self._of[panel, "marks"].add(line)
        while self._waiting:
            reader, formula = self._waiting.pop()
            for node in formula.walk():
                for source in self._sources(node):
                    self._of[source].add(reader)

    def reached_from(self, changes: set[Hashable]) -> set[Hashable]:
        reached, waiting = set(changes), list(changes)
        while waiting:
            for dependant in self._of.get(waiting.pop(), ()):
                if dependant not in reached:
                    reached.add(dependant)
                    waiting.append(dependant)
        return reached

    def _sources(self, node: Node) -> Iterator[Hashable]:
        match node.operation:
            case "field":
                field = node.value
                yield field.name
                if field.type.innermost.kind == "card" and not field.is_pile:
                    yield _PLACES
            case "every_thing":
                yield _THINGS.format(node.value)
            case "deck" | "peek" | "face" | "every_card":
                # These reach a card without going through the pile that says who sees it.
                yield _PLACES
            case "can":
                yield from ("phase", _QUESTIONS, _FORMS.format(node.value))
            case "apply":
                self._meet(node.value)
                yield node.value

    def _meet(self, formula: Routine) -> None:
        if formula not in self._formulas:
            self._formulas.add(formula)
            self._waiting.append((formula, formula.body))


class Look:
    """A state as it was when it was looked at, and what was worked out about it."""

    def __init__(self, state: State, dependants: Dependants, earlier: Look | None) -> None:
        self._frame = (state, state.started, state.finished, state.seats, *state.settings.values())
        self._names = [len(state.cards), *(seat.name for seat in state.seats)]
        self._questions = state.questions
        self._lists = dict(state.lists)
        self._fields = {owner: owner.fields.copy() for owner in state.owners()}
        self._piles: dict[Pile, object] = {pile: pile.cards for pile in state.piles()}
        self.memory: Memory = defaultdict(dict)
        if earlier and sum(map(len, earlier.memory.values())) < _MOST_KEPT:
            stale = dependants.reached_from(set(self._changes_since(earlier)))
            if _EVERYTHING not in stale:
                kept = list(earlier.memory.items())
                self.memory.update([each for each in kept if each[0] not in stale])

    def _changes_since(self, earlier: Look) -> Iterator[Hashable]:
        if self._names != earlier._names or not all(map(is_, self._frame, earlier._frame)):
            yield _EVERYTHING
            return
        if self._questions is not earlier._questions:
            yield _QUESTIONS
        for kind, things in self._lists.items():
            if things is not earlier._lists[kind]:
                yield _THINGS.format(kind)
        for owner, fields in self._fields.items():
            old = earlier._fields.get(owner, fields)
            if not all(map(is_, fields.values(), old.values())):
                yield from (name for name, value in fields.items() if value is not old[name])
        for pile, cards in self._piles.items():
            if earlier._piles.get(pile) is not cards:
                yield pile.field.name
