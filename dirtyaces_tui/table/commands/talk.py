"""Telling the story."""

from __future__ import annotations

from attrs import evolve

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import Phrase, words
from dirtyaces_tui.table.commands.registry import (
    RUNNING,
    first_and_rest,
    misused,
    turn_command,
)
from dirtyaces_tui.table.live import seating
from dirtyaces_tui.table.live.history import entries_within
from dirtyaces_tui.table.live.moves import check_open
from dirtyaces_tui.table.log import SPOKEN, LineKind
from dirtyaces_tui.table.sanitize import checked_name, checked_title
from dirtyaces_tui.table.visitor import Turn

_RETRACTABLE_LINES = 1_000


def speak(
    turn: Turn, kind: LineKind, text: str, to: list[str] | None = None, detail: str = ""
) -> None:
    check_open(turn.table)
    if not text:
        raise misused("share" if kind == "shared" else kind)
    said, author = words(text), turn.member.person
    private: dict[str, Phrase | None] = {} if to is None else dict.fromkeys([author, *to], said)
    details = {"author": author, "speaker": turn.name, "detail": detail, "private": private}
    turn.change.add(kind, None if private else said, **details)


@turn_command("/say TEXT", "Speak in character. A line with no slash does the same.", "Story")
async def say(turn: Turn, rest: str) -> None:
    # A spectator has no character to speak in.
    speak(turn, "say" if turn.seat else "ooc", rest)


@turn_command("/ooc TEXT", "Speak out of character.", "Story")
async def out_of_character(turn: Turn, rest: str) -> None:
    speak(turn, "ooc", rest)


@turn_command("/me TEXT", "Say what you do.", "Story")
async def act(turn: Turn, rest: str) -> None:
    speak(turn, "me", rest)


@turn_command("/as NAME TEXT", "Speak as a named character.", RUNNING, "keeper")
async def speak_as(turn: Turn, rest: str) -> None:
    name, colon, text = rest.partition(": ")
    if not colon or name.startswith('"') or len(name.split()) > 3:
        name, text = first_and_rest(rest)
    if not text:
        raise misused("as")
    speak(turn, "as", text.strip(), detail=checked_name(name, turn.table.limits.name_length))


@turn_command("/whisper NAME TEXT", "Speak to one person.", "Story", completes="people")
async def whisper(turn: Turn, rest: str) -> None:
    name, text = first_and_rest(rest, [member.name for member in turn.record.members])
    if not text:
        raise misused("whisper")
    listener = seating.member_named(turn.table, name)
    speak(turn, "whisper", text, to=[listener.person], detail=listener.name)


@turn_command("/note TEXT", "Write a note that only you see.", "Story")
async def note(turn: Turn, rest: str) -> None:
    speak(turn, "note", rest, to=[])


@turn_command("/share TEXT", "Write a note that everyone sees.", "Story")
async def share(turn: Turn, rest: str) -> None:
    speak(turn, "shared", rest)


@turn_command("/scene TITLE", "Start a new scene.", RUNNING, "keeper")
async def scene(turn: Turn, rest: str) -> None:
    if not rest:
        raise misused("scene")
    check_open(turn.table)
    turn.record.scene = checked_title(rest, turn.table.limits)
    turn.change.add("scene", words(turn.record.scene))


@turn_command(
    "/retract [WORDS]", "Take back your last line, or your last with those words.", "Story"
)
async def retract(turn: Turn, rest: str) -> None:
    """The one exception to a log that only grows: the words themselves are erased."""
    last = turn.record.lines
    entries = await entries_within(turn.table, range(max(1, last - _RETRACTABLE_LINES), last + 1))
    for entry in reversed(entries):
        text = entry.private.get(entry.author, entry.public) or ()
        is_own = entry.author == turn.member.person and entry.kind in SPOKEN
        if is_own and rest.casefold() in "".join(span.text for span in text).casefold():
            gone = words(f"{entry.speaker} took back a line.")
            public = entry.public and gone
            private: dict[str, Phrase | None] = dict.fromkeys(entry.private, gone)
            blanked = evolve(entry, kind="retracted", public=public, private=private, detail="")
            turn.change.entries.append(blanked)
            turn.change.add("retraction", public, private=private, detail=str(entry.number))
            return
    raise Refusal("table", "You have no such line to take back.")
