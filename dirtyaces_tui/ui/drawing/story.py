"""Lines of the story. Only a speaker's name is ever in the margin, so none can pass for another."""

from __future__ import annotations

from typing import assert_never

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.table.log import Line
from dirtyaces_tui.ui.drawing.cache import shared
from dirtyaces_tui.ui.rows import Row, cropped, gap, phrase, say, width_of, wrapped

MARGIN = 9
_VOICES = 6


@shared
def line_rows(line: Line, width: int, voice: int, is_fresh: bool) -> list[Row]:
    """`is_fresh` is for what the last move told, which stands out until the next."""
    match line.kind:
        case "scene" | "session":
            return ruled(say(plain(line.text), "bold accent"), width)
        case "fault":
            return [
                say(" !", "wrong") + gap(1) + row
                for part in plain(line.text).splitlines()
                for row in wrapped(say(part, "wrong"), width - 4)
            ]
        case "game" | "narration":
            return _told(line, width, is_fresh)
        case "table" | "retracted" | "retraction" | "amendment":
            return _hung(say("·", "dim"), phrase(line.text, "dim italic"), width)
        case "say":
            return _spoken(line, "", "", width, voice)
        case "ooc":
            return _spoken(line, "(ooc) ", "dim", width, voice)
        case "me":
            return _spoken(line, "* ", "italic", width, voice)
        case "as":
            return _spoken(line, f"(as {line.detail}) ", "", width, voice)
        case "whisper":
            return _spoken(line, f"(whispers to {line.detail}) ", "quiet", width, voice)
        case "note":
            return _spoken(line, "(private note) ", "quiet", width, voice)
        case "shared":
            return _spoken(line, "(shared note) ", "", width, voice)
        case _:
            assert_never(line.kind)


def _told(line: Line, width: int, is_fresh: bool) -> list[Row]:
    is_moment = line.weight == "moment"
    style = "alert" if is_moment else "bright" if is_fresh else "dim"
    sign = say("★" if is_moment else "▌" if is_fresh else "·", "accent" if is_fresh else "dim")
    return _hung(sign, phrase(line.text, style), width)


def _spoken(line: Line, manner: str, style: str, width: int, voice: int) -> list[Row]:
    colour = f"voice{voice % _VOICES}"
    name = say(line.speaker, f"bold {colour}")
    body = say(manner, f"italic {colour}") + say(plain(line.text), style)
    # A long name is never cut short, since two might then look alike.
    if width_of(name) >= MARGIN - 1:
        rows = wrapped(body, width - MARGIN - 1)
        lead = gap(1) + cropped(name, width - 1)
        if width_of(lead + rows[0]) + 2 <= width:
            return [lead + gap(2) + rows[0], *(gap(MARGIN) + row for row in rows[1:])]
        return [lead, *(gap(MARGIN) + row for row in rows)]
    lead = gap(1) + name + gap(MARGIN - 1 - width_of(name))
    rows = wrapped(body, width - MARGIN - 1)
    return [(gap(MARGIN) if y else lead) + row for y, row in enumerate(rows)]


def ruled(title: Row, width: int) -> list[Row]:
    rows = wrapped(title, width - 8)
    return [
        say(" ── ", "edge") + row + say(" " + "─" * (width - width_of(row) - 6), "edge")
        for row in rows
    ]


def _hung(sign: Row, body: Row, width: int) -> list[Row]:
    margin = MARGIN if width > 60 else 3
    rows = wrapped(body, width - margin - 1)
    return [
        (gap(margin) if y else gap(margin - 2) + sign + gap(1)) + row for y, row in enumerate(rows)
    ]
