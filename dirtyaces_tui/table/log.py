"""The table's story. A line is frozen when it is made, in each wording that anyone was given."""

from __future__ import annotations

from typing import NamedTuple

from attrs import field, frozen

from dirtyaces_tui.engine.public.phrases import Phrase

# What people say, and so may take back.
SPOKEN = ("say", "ooc", "me", "as", "whisper", "note", "shared")
NOTES = ("note", "shared")


class Reader(NamedTuple):
    person: str
    seat: int | None


class Line(NamedTuple):
    """An entry as one reader sees it.

    `kind` is one of SPOKEN, or game, table, scene, fault, retracted, or retraction. `detail` is
    whom a whisper is to, who is spoken as, or the number of the line that a retraction removes.
    """

    number: int
    kind: str
    text: Phrase
    speaker: str = ""
    detail: str = ""
    at: float = 0.0


@frozen
class Entry:
    number: int
    at: float
    kind: str
    # None: only those in `private` see it.
    public: Phrase | None
    # By "seat 2" or by a person's id. None: not told.
    private: dict[str, Phrase | None] = field(factory=dict)
    author: str = ""
    speaker: str = ""
    detail: str = ""

    def line_for(self, reader: Reader) -> Line | None:
        text = self.public
        if self.private:
            text = self.private.get(reader.person, self.private.get(seat_key(reader.seat), text))
        if text is None:
            return None
        return Line(self.number, self.kind, text, self.speaker, self.detail, self.at)


def seat_key(seat: int | None) -> str:
    return f"seat {seat}"


def lead_in(line: Line) -> str:
    """Who is talking and how, in words. No name can imitate it, for none has a colon or bracket."""
    manner = {
        "ooc": " (out of character)",
        "me": " (acts)",
        "as": f" (as {line.detail})",
        "whisper": f" (whispers to {line.detail})",
        "note": " (private note)",
        "shared": " (shared note)",
    }
    if line.kind in SPOKEN:
        return f"{line.speaker}{manner.get(line.kind, '')}:"
    return {"scene": "(Scene)", "game": "(Game)", "fault": "(Fault)"}.get(line.kind, "(Table)")


def line_as_json(line: Line) -> dict[str, object]:
    text = "".join(span.text for span in line.text)
    found = {"number": line.number, "kind": line.kind, "speaker": line.speaker, "text": text}
    return found | ({"detail": line.detail} if line.detail else {})
