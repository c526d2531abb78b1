"""The list of what can be done now, and which of them is picked.

Someone else's move must not change what Enter is about to do, so a pick stays for as long as it
makes sense, and nothing is picked unasked that the rules do not recommend.
"""

from __future__ import annotations

import re
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from dirtyaces_tui.engine.public.phrases import Phrase, words
from dirtyaces_tui.engine.public.views import ActionView
from dirtyaces_tui.english import titled
from dirtyaces_tui.table.views import Offer


class Item(NamedTuple):
    label: str
    command: str
    help: Phrase
    refusal: Phrase | None
    # Whether its choices are asked for before it is sent.
    has_form: bool
    recommended: bool
    is_action: bool = False
    question: Phrase | None = None


def items_of(
    actions: tuple[ActionView, ...], offers: tuple[Offer, ...], alerts: str = "", notes: str = ""
) -> tuple[Item, ...]:
    """So that the menu agrees with the prompt, what that names comes first, and an alert picks."""
    prompt = f"{alerts} {notes}"

    items: list[Item] = []
    ranks = [(_rank(action, prompt, len(alerts)), action) for action in actions]
    for rank, action in sorted(ranks, key=itemgetter(0)):
        items += _items_for(action, rank[0] < 2)
    own = [
        Item(
            each.label,
            each.command,
            words(each.help),
            words(each.refusal) or None,
            each.has_form,
            each.urgent,
        )
        for each in offers
    ]
    open_count = sum(item.refusal is None for item in items)
    first, last = ([item for item in own if item.recommended is kind] for kind in (True, False))
    return (*first, *items[:open_count], *last, *items[open_count:])


def _rank(action: ActionView, prompt: str, alert_length: int) -> tuple[int, int, bool, int]:
    if action.refusal is not None:
        return 4, 0, False, 0
    if action.prompt is not None:
        return 0, 0, False, 0
    named = _mention_of(action.name).search(prompt)
    place = named.start() if named else len(prompt)
    if action.awaited or action.score > 0:
        return 1, place, not action.awaited, -action.score
    if place < alert_length:
        return 1, len(prompt) + place, True, 0
    return 3 if action.anytime and not named else 2, place, False, 0


@lru_cache(maxsize=512)
def _mention_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"(\b{titled(name)}|/{name})\b")


@lru_cache(maxsize=512)
def _items_for(action: ActionView, is_best: bool) -> tuple[Item, ...]:
    label, command, help = titled(action.name), f"/{action.name}", words(action.help)
    item = Item(label, command, help, action.refusal, True, is_best, True, action.prompt)
    if not action.skippable:
        return (item,)
    skip = Item("Skip", f"/skip {action.name}", words("Let this pass."), None, False, True)
    return item, skip._replace(question=action.prompt)


class Menu:
    def __init__(self) -> None:
        self.items: tuple[Item, ...] = ()
        self._by_command: dict[str, Item] = {}
        self._picked = ""
        self._by_hand = False

    @property
    def item(self) -> Item | None:
        return self._by_command.get(self._picked)

    def update(self, items: tuple[Item, ...], *, newly_awaited: bool = False) -> None:
        was_refused = self.item is not None and self.item.refusal is not None
        self.items, self._by_command = items, {each.command: each for each in reversed(items)}
        item = self.item
        if item and item.recommended and (item.refusal is None or not item.is_action):
            return
        if item and self._by_hand and not newly_awaited and (item.refusal is None or was_refused):
            return
        best = next((each for each in items if each.recommended), None)
        self._picked, self._by_hand = best.command if best else "", False

    def forget(self) -> None:
        self._picked, self._by_hand = "", False

    def pick(self, command: str) -> None:
        self._picked, self._by_hand = command, True

    def step(self, by: int) -> None:
        if self.items:
            now = self.items.index(self.item) if self.item else -1 if by > 0 else 0
            self.pick(self.items[(now + by) % len(self.items)].command)
