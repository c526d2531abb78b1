"""The table's story. A line is frozen when it is made, in each wording that anyone was given."""

from __future__ import annotations

from typing import Literal, NamedTuple, assert_never, get_args

from attrs import field, frozen

from dirtyaces_tui.engine.public.phrases import Paragraph, Phrase

# What people say, and so may take back.
SpokenKind = Literal["say", "ooc", "me", "as", "whisper", "note", "shared"]
LineKind = Literal[SpokenKind, "game", "table", "scene", "fault", "retracted", "retraction"]
SPOKEN: tuple[SpokenKind, ...] = get_args(SpokenKind)
NOTES: tuple[SpokenKind, ...] = ("note", "shared")


class Reader(NamedTuple):
    person: str
    seat: int | None


class Line(NamedTuple):
    """An entry as one reader sees it.

    `detail` is whom a whisper is to, who is spoken as, or the number of the line that a retraction
    removes.
    """

    number: int
    kind: LineKind
    text: Phrase
    speaker: str = ""
    detail: str = ""
    at: float = 0.0


@frozen
class Entry:
    number: int
    at: float
    kind: LineKind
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
    match line.kind:
        case "say" | "ooc" | "me" | "as" | "whisper" | "note" | "shared":
            manner = _manner(line.kind, line.detail)
            return f"{line.speaker} ({manner}):" if manner else f"{line.speaker}:"
        case "scene":
            return "(Scene)"
        case "game":
            return "(Game)"
        case "fault":
            return "(Fault)"
        case "table" | "retracted" | "retraction":
            return "(Table)"
        case _:
            assert_never(line.kind)


def _manner(kind: SpokenKind, detail: str) -> str:
    match kind:
        case "say":
            return ""
        case "ooc":
            return "out of character"
        case "me":
            return "acts"
        case "as":
            return f"as {detail}"
        case "whisper":
            return f"whispers to {detail}"
        case "note":
            return "private note"
        case "shared":
            return "shared note"
        case _:
            assert_never(kind)


def as_paragraph(line: Line) -> Paragraph:
    if line.kind in SPOKEN:
        return Paragraph("speech", line.text, lead_in(line))
    return Paragraph("fault" if line.kind == "fault" else "line", line.text, lead_in(line))


def line_as_json(line: Line) -> dict[str, object]:
    text = "".join(span.text for span in line.text)
    found = {"number": line.number, "kind": line.kind, "speaker": line.speaker, "text": text}
    return found | ({"detail": line.detail} if line.detail else {})
