"""Turns a terminal's bytes into keys, clicks and pastes, whatever those bytes are."""

import codecs
import re
from collections.abc import Iterable, Iterator

from textual import constants, events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.message import Message

from dirtyaces_tui.unsafe_text import made_safe

# A paste that stops for this long has lost its end, and must not swallow the keys that follow.
PASTE_PATIENCE = 2.0
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")


class PasteTooLong(Message):
    """A paste has passed the limit, and none of it will be delivered."""


class Keyboard:
    def __init__(self, paste_length: int) -> None:
        self._paste_length = paste_length
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._parser = XTermParser()
        # The last few characters, because a paste's marker may be split between two reads.
        self._recent = ""
        # Pastes are gathered here, since Textual's parser would hold one of any length.
        self._paste: str | None = None
        self._paste_refused = False

    @property
    def patience(self) -> float | None:
        """How long to wait for more bytes before calling `give_up`, or None for ever."""
        if self._paste is not None:
            return PASTE_PATIENCE
        return None if self._parser._timeout_time is None else constants.ESCAPE_DELAY + 0.005

    def feed(self, data: bytes) -> Iterator[Message]:
        text = self._decoder.decode(data)
        while text:
            marker = BRACKETED_PASTE_START if self._paste is None else BRACKETED_PASTE_END
            found = (self._recent + text).find(marker)
            end = len(text) if found < 0 else found + len(marker) - len(self._recent)
            piece, text = text[:end], text[end:]
            self._recent = (self._recent + piece)[1 - len(marker) :] if found < 0 else ""
            if self._paste is not None:
                yield from self._gather(piece, finished=found >= 0)
            elif found < 0:
                yield from self._parse(piece)
            else:
                # The parser gets only the marker's ESC, which ends any sequence before it.
                yield from self._parse(piece[: 1 - len(marker)])
                self._parser = XTermParser()
                self._paste = ""

    def give_up(self) -> Iterator[Message]:
        """Nothing more came: a lone ESC was the Escape key, and an open paste is over."""
        self._recent = ""
        if self._paste is not None:
            yield from self._gather("", finished=True)
        else:
            yield from self._accept(self._parser.tick())

    def _parse(self, text: str) -> Iterator[Message]:
        # One at a time, so that a bad sequence loses nothing else. Never "", which ends a parser.
        for character in text:
            yield from self._accept(self._parser.feed(character))

    def _accept(self, parsed: Iterable[Message]) -> list[Message]:
        try:
            messages = list(parsed)
        except (ValueError, ArithmeticError):
            # Such as ESC[99999999u, which names no character.
            self._parser = XTermParser()
            return []
        # The parser also believes reports that nobody asked for, such as a new size in pixels.
        self._parser.mouse_pixels = False
        return [each for each in messages if isinstance(each, events.Key | events.MouseEvent)]

    def _gather(self, piece: str, *, finished: bool) -> Iterator[Message]:
        paste = "" if self._paste_refused else f"{self._paste}{piece}"
        if finished:
            paste = paste.removesuffix(BRACKETED_PASTE_END)
        room_for_marker = 0 if finished else len(BRACKETED_PASTE_END)
        if len(paste) > self._paste_length + room_for_marker:
            paste, self._paste_refused = "", True
            yield PasteTooLong()
        self._paste = paste
        if finished:
            self._paste, self._paste_refused = None, False
            if paste:
                yield events.Paste(made_safe(_LINE_END.sub("\n", paste), keep="\n\t"))
