"""Lays out a new game: its settings, its cards, and the table's fields."""

from __future__ import annotations

from typing import Any

from dirtyaces_tui.engine.errors import past_limit
from dirtyaces_tui.engine.faces import JOKER, STANDARD, Face
from dirtyaces_tui.engine.fields import conformed, fill_in, first_value, new_pile
from dirtyaces_tui.engine.pieces import Card, Thing
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.run import Run
from dirtyaces_tui.engine.state import State
from dirtyaces_tui.language import limits


def bare_state(program: Program, seed: str) -> State:
    kinds = program.book.kinds
    lists: dict[str, list[Any]] = {
        name: [] for name in kinds if name not in ("table", "card", "seat")
    }
    return State(seed, Thing(0, kinds["table"]), lists=lists)


def new_state(program: Program, seed: str, settings: dict[str, Any]) -> State:
    state = bare_state(program, seed)
    run = Run(program, state)
    choose_settings(run, settings)
    for name in program.decks:
        for face in faces_of(run, name):
            add_card(state, program, name, face)
    for name, field in state.table.kind.fields.items():
        if field.deck:
            pile = state.table.fields[name] = new_pile(state.table, field)
            pile.cards = list(state.decks.get(field.deck, ()))
            for card in pile.cards:
                card.pile = pile
    for thing in state.owners():
        fill_in(run, thing)
    return state


def choose_settings(run: Run, chosen: dict[str, Any]) -> None:
    """The rest take their defaults, which may read the chosen ones."""
    settings, table = run.state.settings, run.state.table
    declared = run.program.book.settings
    settings.update({name: value for name, value in chosen.items() if name in declared})
    for name, setting in declared.items():
        if name in chosen:
            settings[name] = conformed(run, setting, table, chosen[name], setting.note.place)
        else:
            settings[name] = first_value(run, setting, table)


def faces_of(run: Run, deck: str) -> list[Face]:
    faces: list[Face] = []
    for copies, part in run.program.decks[deck]:
        one = [face for face in STANDARD if face.rank in part.ranks and face.suit in part.suits]
        faces += (one or [JOKER]) * min(copies(run, {}), limits.CARDS + 1)
        others = sum(len(cards) for name, cards in run.state.decks.items() if name != deck)
        if len(faces) + others > limits.CARDS:
            raise past_limit(part.copies.place, "cards in a game", limits.CARDS)
    return faces


def add_card(state: State, program: Program, deck: str, face: Face) -> Card:
    card = Card(len(state.cards), program.book.kinds["card"], deck, face)
    state.cards.append(card)
    state.decks.setdefault(deck, []).append(card)
    return card
