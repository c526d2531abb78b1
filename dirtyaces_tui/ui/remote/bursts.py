"""Tells Enter from a line end in a paste, for a terminal that does not bracket its pastes.

Only their company tells them apart. A line end with more text hard behind it is a paste's, unless
that text is a command, or follows a command of one line, or came among keys that no paste holds.
One after a backslash is Enter too, since that is how a new line is typed.
"""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# What comes sooner than this after the last is one burst with it, however packets divide them.
BURST_GAP = 0.1
_OPENING = 80
_LINE_END = re.compile("\r\n?")
_PIECE = re.compile("\n+|[^\n]+")


class Piece(NamedTuple):
    """In text that was typed, a line feed is Enter."""

    text: str
    is_pasted: bool = False


class Bursts:
    def __init__(self, is_one_line: Callable[[str], bool]) -> None:
        self._is_one_line = is_one_line
        self._last_at = -math.inf
        self._after_return = False
        self._begin()

    @property
    def is_undecided(self) -> bool:
        """A line end awaits either more text or `end`."""
        return self._line_ends > 0

    def arrive(self, at: float) -> None:
        # With a line end waiting, a longer gap can only have been the server's own delay.
        if at - self._last_at >= BURST_GAP and not self.is_undecided:
            self._begin()
        self._last_at = at

    def text(self, text: str) -> Iterator[Piece]:
        rest = text.removeprefix("\n") if self._after_return else text
        self._after_return = text.endswith("\r")
        for piece in _PIECE.findall(_LINE_END.sub("\n", rest)):
            if piece[0] == "\n":
                self._line_ends += len(piece)
            else:
                yield from self._words(piece)
        # Enter by itself, which is the usual kind, is not kept waiting.
        if self._is_typed or self._letters < 2:
            yield from self._release()

    def key(self) -> Iterator[Piece]:
        """Such as an arrow, or a paste in its brackets."""
        yield from self._release()
        self._is_typed, self._is_pasted, self._after_return = True, False, False

    def end(self) -> Iterator[Piece]:
        yield from self._release()
        self._begin()

    def _begin(self) -> None:
        self._letters = self._line_ends = 0
        # How the burst's present line began.
        self._opening = ""
        self._is_typed = self._is_pasted = self._after_backslash = False

    def _words(self, text: str) -> Iterator[Piece]:
        if self._line_ends and not (self._is_typed or self._is_pasted):
            is_apart = text.startswith("/") or self._is_one_line(self._opening)
            self._is_pasted = self._line_ends > 1 or not (is_apart or self._after_backslash)
        yield from self._release()
        self._opening = (self._opening + text)[:_OPENING]
        self._letters += len(text)
        self._after_backslash = text.endswith("\\")
        yield Piece(text, self._is_pasted)

    def _release(self) -> Iterator[Piece]:
        if self._line_ends:
            yield Piece("\n" * self._line_ends, self._is_pasted)
            self._line_ends, self._opening = 0, ""
