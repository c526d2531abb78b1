"""What is stored of people and tables, beside a game's state and its log."""

from __future__ import annotations

from attrs import define, field, frozen

from dirtyaces_tui.table.views import Preferences

BOT = "bot"
VACANT = ""


@define(eq=False)
class Person:
    """`id` is the fingerprint of their first key, or for a guest the hash of their token."""

    id: str
    name: str = ""
    # A name that was typed outlasts the ssh user name, which is often only the machine's.
    chose_name: bool = False
    preferences: Preferences = field(factory=Preferences)
    # Where word of their turn goes, which is their secret, and a failure that they are yet to hear.
    notify_url: str = field(default="", repr=False)
    notify_failure: str = ""


@define
class Member:
    person: str
    name: str
    # The last line of the log that they are known to have seen.
    read: int = 0
    # A voice that they hold with /as, in place of their seat's.
    voice: str = ""


@frozen
class RuleFile:
    name: str
    digest: str


@frozen
class RulePart:
    """A game or a variant, as it was when the table took it."""

    name: str
    files: tuple[RuleFile, ...]


@define
class TableRecord:
    id: str
    code: str
    title: str
    maker: str
    # The game, and then its variants.
    rules: list[RulePart]
    own_rules: list[RulePart] = field(factory=list)
    # Only those that were chosen, as they were typed. The rest follow the rule files.
    settings: dict[str, str] = field(factory=dict)
    members: list[Member] = field(factory=list)
    # For each seat: a person's id, BOT or VACANT.
    occupants: list[str] = field(factory=list)
    old_codes: list[str] = field(factory=list)
    removed: list[str] = field(factory=list)
    scene: str = ""
    admits_spectators: bool = True
    paused: bool = False
    archived: bool = False
    is_practice: bool = False
    lines: int = 0
    steps: int = 0
    # The number of each session's first line. Whatever comes before the second is the first's.
    sessions: list[int] = field(factory=list)
    # Someone says when a session begins, so a long quiet is not taken for that.
    marks_sessions: bool = False
    # The names that have been spoken as, latest last.
    voices: list[str] = field(factory=list)
    # The people whom the game waits for, so that the lobby need not open the table.
    awaited: list[str] = field(factory=list)
    # After an undo, until a person moves or says to go on.
    bots_wait: bool = False
    # Off, no move is recommended to anyone here, whatever they prefer.
    gives_advice: bool = True

    def member(self, person: str) -> Member | None:
        return next((each for each in self.members if each.person == person), None)

    def advises(self, person: Person) -> bool:
        return self.gives_advice and person.preferences.advice

    def seat_of(self, person: str) -> int | None:
        return self.occupants.index(person) if person in self.occupants else None


@frozen
class UndoPoint:
    """One change to the game that can be undone. `command` is the move or the ruling, if known."""

    number: int
    before: str
    summary: str
    seat: int | None = None
    command: str = ""
    person: str = ""
    # The lines that it told: from the first, up to but not including the second.
    first_line: int = 0
    end_line: int = 0


@frozen
class PastFile:
    """A rule file that was once in force at a table, and is no longer."""

    name: str
    digest: str


@frozen
class NotebookEntry:
    id: str
    # A person's id, and the name that they had when they last wrote it.
    owner: str
    writer: str
    name: str
    text: str
    # Its place in its owner's Markdown file: the order, the heading as written, that heading's
    # level, and the heading that it is under. Text before the first heading has level 0.
    position: int
    heading: str
    level: int
    under: str = ""
    # Set where the file's name for it was too long, or taken.
    name_in_file: str = ""
    is_scene: bool = False
    is_shown: bool = False
    is_pinned: bool = False


@frozen
class TableSummary:
    id: str
    code: str
    title: str
    game: str
    archived: bool
    updated: float
    # None if it is damaged.
    record: TableRecord | None


class StoreError(Exception):
    """The message is fit to show to the host, or to a player."""
