"""A move or a command being put together: what has been chosen, and where the cursor is."""

from __future__ import annotations

from typing import NamedTuple

from dirtyaces_tui.engine.public.tokens import items_of, quoted, unquoted
from dirtyaces_tui.engine.public.views import FieldView, FormView

_MOST_INLINE = 3


class Spot(NamedTuple):
    """A field that can hold the cursor. `parent` is set for one entry of a field kept per key."""

    field: FieldView
    parent: FieldView | None = None

    @property
    def key(self) -> str:
        return f"{self.parent.name} {self.field.name}" if self.parent else self.field.name

    @property
    def is_typed(self) -> bool:
        return self.field.shape in ("text", "list")

    @property
    def text(self) -> str:
        value = self.field.value
        if self.field.shape == "list":
            return "" if value == "none" else ", ".join(map(unquoted, items_of(value)))
        return unquoted(value)


class Draft:
    def __init__(self, command: str) -> None:
        self.command = command
        self.given: dict[str, str] = {}
        self.form = FormView("", (), command)
        # Laid out as a form, and not only on the menu's line.
        self.is_open = False
        # The game is asking for it, so its choices are what the player expects to be sent.
        self.is_routine = False
        # Text has been typed into the field that has the cursor.
        self.has_typed = False
        # Or into any.
        self.has_words = False
        # Among the options of a choice of several.
        self.cursor = 0
        self._focus = ""
        # Entries that were refused, kept so that they can be mended.
        self._entries: dict[str, dict[str, str]] = {}

    @property
    def spots(self) -> list[Spot]:
        spots: list[Spot] = []
        for field in self.form.fields:
            if field.shape == "per":
                typed = self._entries.get(field.name, {}) if field.problem else {}
                entries = (
                    each._replace(value=typed.get(each.name, each.value)) for each in field.entries
                )
                spots += [Spot(entry, field) for entry in entries if not entry.forced]
            elif not field.forced:
                spots.append(Spot(field))
        return spots

    @property
    def has_room_for_words(self) -> bool:
        """Its last choice is text that may stay blank, and so need not hold anyone up."""
        last = self.form.fields[-1] if self.form.fields else None
        return bool(last and last.shape == "text" and not last.required and last.value == '""')

    @property
    def words_are_next(self) -> bool:
        """They come after the choices on the menu's line, and are written in the form."""
        if self.is_open or not (self.has_room_for_words and self.is_quick):
            return False
        return self.spot is None or self.spot == self.spots[-2]

    def open_at_words(self) -> None:
        self.is_open = True
        self.focus(self.spots[-1].key)

    @property
    def is_quick(self) -> bool:
        """Whether its choices fit on the menu's line, and need no labels there."""
        spots = self.spots[:-1] if self.has_room_for_words else self.spots
        most = _MOST_INLINE if self.is_routine else 1
        are_picks = all(each.field.shape == "one" and not each.parent for each in spots)
        unnamed = [each for each in spots if not _speaks_for_itself(each.field)]
        return are_picks and len(spots) <= most and len(unnamed) <= 1

    @property
    def spot(self) -> Spot | None:
        """On the menu's line the arrows start on a card, since cards are what is on show."""
        spots = self.spots
        named = [each for each in spots if each.key == self._focus]
        cards = [each for each in spots if any(option.card for option in each.field.options)]
        if not self.is_open:
            named = [each for each in named + cards + spots if each.field.shape == "one"]
            return named[0] if named and self.is_quick else None
        return next(iter(named + spots), None)

    @property
    def topic(self) -> str:
        """What help is wanted for."""
        spot = self.spot
        if spot and spot.field.shape == "several" and spot.field.options:
            return spot.field.options[self.cursor % len(spot.field.options)].word
        return spot.field.name if spot else ""

    def hold_still(self) -> None:
        """Keeps the card that is on show picked, whatever a bot would now prefer."""
        for field, _ in self.spots:
            if field.shape == "one" and any(option.card for option in field.options):
                self.given.setdefault(field.name, field.value)

    def focus(self, key: str) -> None:
        if key != (self.spot.key if self.spot else ""):
            self.cursor, self.has_typed = 0, False
        self._focus = key

    def step_focus(self, by: int) -> None:
        if spot := self.spot:
            spots = [each for each in self.spots if self.is_open or not each.is_typed]
            self.focus(spots[(spots.index(spot) + by) % len(spots)].key)

    def step_value(self, by: int) -> None:
        if not (spot := self.spot):
            return
        field = spot.field
        words = [option.word for option in field.options]
        if field.shape == "several":
            self.cursor = (self.cursor + by) % len(words)
        elif field.shape == "one":
            playable = [each.word for each in field.options if not (each.card and each.refusal)]
            words = playable or words
            self.set(
                words[(words.index(field.value) + by) % len(words)]
                if field.value in words
                else words[0]
            )
        elif field.shape == "number" and field.low is not None and field.high is not None:
            now = int(field.value) if field.value.removeprefix("-").isdecimal() else field.low
            self.set(str(max(field.low, min(field.high, now + by))))

    def toggle(self) -> None:
        spot = self.spot
        if spot and spot.field.shape == "several":
            chosen, word = list(spot.field.chosen), self.topic
            chosen = (
                [each for each in chosen if each != word] if word in chosen else [*chosen, word]
            )
            self.set(",".join(chosen) or "none")
        else:
            self.step_value(1)

    def choose(self, word: str) -> None:
        """As a click does."""
        spot = self.spot
        words = [option.word for option in spot.field.options] if spot else []
        if spot and word in words and spot.field.shape == "several":
            self.cursor = words.index(word)
            self.toggle()
        elif word in words:
            self.set(word)

    def text(self) -> str:
        return spot.text if (spot := self.spot) else ""

    def type(self, text: str) -> None:
        # Or the first letter would let the pick fall from the advised card to the form's default.
        self.hold_still()
        self.has_typed = self.has_words = True
        if self.spot and self.spot.field.shape == "list":
            items = [quoted(item.strip()) for item in text.split(",") if item.strip()]
            self.set(",".join(items) or "none")
        else:
            self.set(quoted(text))

    def set(self, value: str) -> None:
        if not (spot := self.spot):
            return
        self._focus = spot.key
        if spot.parent is None:
            self.given[spot.field.name] = value
            return
        name = spot.parent.name
        entries = {each.name: each.value for each in spot.parent.entries}
        entries |= self._entries.get(name, {}) if spot.parent.problem else {}
        entries = self._entries[name] = entries | {spot.field.name: value}
        nested = spot.field.shape in ("list", "several")
        self.given[name] = ",".join(
            f"{quoted(key)}:{quoted(each) if nested else each}" for key, each in entries.items()
        )


def _speaks_for_itself(field: FieldView) -> bool:
    return any(span.kind for option in field.options for span in option.label)
