"""What a screen or a line of text is given of a table and of the lobby."""

from __future__ import annotations

from typing import Any, NamedTuple

from attrs import field, frozen

from dirtyaces_tui.engine.public.phrases import Paragraph, Phrase, paragraph, words
from dirtyaces_tui.engine.public.views import GameView
from dirtyaces_tui.language.diagnostics import RulesError


class Presence(NamedTuple):
    """`status` is here, away, bot or vacant."""

    name: str
    seat: int | None
    role: str
    status: str


class Offer(NamedTuple):
    """One of the table's own commands that is worth a place on the menu just now."""

    label: str
    command: str
    help: str
    refusal: str = ""
    # It opens a form, rather than running at once.
    has_form: bool = False
    urgent: bool = False


class TableView(NamedTuple):
    id: str
    title: str
    game_title: str
    scene: str
    invitation: str
    you: str
    runs_table: bool
    paused: bool
    people: tuple[Presence, ...]
    game: GameView
    # Something that this reader should know until it is dealt with.
    notice: str
    offers: tuple[Offer, ...]
    # The name of a bot that is leaving people time.
    lingering: str = ""


class Glance(NamedTuple):
    """Far cheaper than a view, for a script that asks for the rest when it wants it."""

    id: str
    version: int
    title: str
    you: str
    paused: bool
    awaited: list[str]
    people: tuple[Presence, ...]


class LobbyView(NamedTuple):
    you: str
    offers: tuple[Offer, ...]
    notice: str


class CommandHelp(NamedTuple):
    name: str
    usage: str
    help: str
    of_game: bool = False


@frozen
class Reply:
    """The answer to one typed line."""

    ok: bool = True
    text: Phrase = ()
    page: list[Paragraph] = field(factory=list)
    # For JSON mode.
    data: dict[str, Any] = field(factory=dict)
    # The same line with " !" after it would be accepted.
    confirmable: bool = False
    # Something for the screen itself to do: quit, look, edit, search, or a form to open.
    request: str = ""

    @classmethod
    def saying(cls, text: str, **data: Any) -> Reply:
        return cls(text=words(text), data=data)

    @classmethod
    def with_mistakes(cls, error: RulesError, outcome: str) -> Reply:
        first = error.diagnostics[0]
        page = [paragraph("code", line) for line in f"{error}\n\n{outcome}".strip().splitlines()]
        summary = f"{first.place}: {first.message} {outcome}".strip()
        return cls(False, words(summary), [paragraph("title", "These rules do not load"), *page])
