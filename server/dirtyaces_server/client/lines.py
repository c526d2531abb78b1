"""A client's input as lines: split from a pipe or a terminal, and handed over at a set pace."""

import asyncio
import codecs
import re
from collections.abc import Callable, Iterator
from typing import Self

import attrs
from rich.cells import cell_len, split_graphemes

from dirtyaces_server.client.streams import Input, Output
from dirtyaces_tui.rates import Meter

_ESCAPE = r"\x1b(?:\[[0-?]{0,32}[ -/]?|O)?"
_UNFINISHED_ESCAPE = re.compile(rf"{_ESCAPE}\Z")
_KEY = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]?|O)[@-~]|(?P<text>[^\x00-\x1f\x7f-\x9f]+)|.", flags=re.DOTALL
)
_BACKSPACES = ("\x7f", "\b")
_INTERRUPT, _END, _ERASE_LINE, _ERASE_WORD = "\x03", "\x04", "\x15", "\x17"


@attrs.frozen
class OverlongLine:
    """Stands in the place of a line that was too long to keep."""

    limit: int

    def __str__(self) -> str:
        return f"That line is over {self.limit:,} characters, so it was ignored."


Line = str | OverlongLine


class PipedLines:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._line = ""
        self._overlong = False
        self._after_return = False
        # Set when the user ends the input with a key, which only a terminal can do.
        self.is_finished = False

    def feed(self, data: bytes) -> Iterator[Line]:
        text = self._decoder.decode(data)
        if not text:
            return
        # A line ends with LF, CR or both, and the two may come in separate reads.
        fresh = text.removeprefix("\n") if self._after_return else text
        self._after_return = text.endswith("\r")
        *ended, rest = re.split("\r\n?|\n", fresh)
        for piece in ended:
            self._add(piece)
            if self.is_finished:
                return
            yield self._take()
        self._add(rest)

    def finish(self) -> Iterator[Line]:
        """The last line, if it had no line break."""
        self._add(self._decoder.decode(b"", final=True))
        if self._line or self._overlong:
            yield self._take()

    def _add(self, text: str) -> None:
        room = self._limit - len(self._line)
        self._overlong |= len(text) > room
        self._line += text[:room]

    def _take(self) -> Line:
        line = OverlongLine(self._limit) if self._overlong else self._line
        self._line, self._overlong = "", False
        return line


class TypedLines(PipedLines):
    """With a pseudo-terminal the client sends raw keys, and leaves echo and editing to us."""

    def __init__(self, limit: int, echo: Callable[[str], None], columns: Callable[[], int]) -> None:
        super().__init__(limit)
        self._echo = echo
        self._columns = columns
        self._escape = ""

    def above(self, text: str) -> str:
        """What to send so that `text` appears above a half-typed line and leaves it whole."""
        return f"{self.erasure()}{text}{self._line}"

    def erasure(self) -> str:
        """What to send to rub out the half-typed line."""
        if not self._line:
            return ""
        rows_above = max(0, cell_len(self._line) - 1) // self._columns()
        return "\r" + "\x1b[A" * rows_above + "\x1b[J"

    def _add(self, text: str) -> None:
        text, self._escape = self._escape + text, ""
        if unfinished := _UNFINISHED_ESCAPE.search(text):
            text, self._escape = text[: unfinished.start()], unfinished[0]
        # One write for all of it, since a packet for each key of a flood would be costly.
        echo = []
        for match in _KEY.finditer(text.replace("\t", " ")):
            key = match[0]
            if match["text"]:
                known = len(self._line)
                super()._add(key)
                echo.append(self._line[known:])
            elif key == _INTERRUPT or (key == _END and not self._line):
                self.is_finished = True
                break
            elif self._line and key in (*_BACKSPACES, _ERASE_WORD, _ERASE_LINE):
                echo.append(self._shorten(self._length_after(key)))
        self._echo("".join(echo))

    def _take(self) -> Line:
        self._escape = ""
        self._echo("\r\n")
        return super()._take()

    def _length_after(self, key: str) -> int:
        if key == _ERASE_LINE:
            return 0
        if key == _ERASE_WORD:
            return self._line.rstrip().rfind(" ") + 1
        tail = self._line[-32:]
        return len(self._line) - len(tail) + split_graphemes(tail)[0][-1][0]

    def _shorten(self, length: int) -> str:
        kept, removed = self._line[:length], self._line[length:]
        # A backspace cannot climb to the row above, so a wrapped line is written afresh.
        wrapped = cell_len(self._line) >= self._columns()
        echo = self.erasure() + kept if wrapped else "\b \b" * cell_len(removed)
        self._line = kept
        self._overlong &= bool(kept)
        return echo


class LineReader:
    """Hands over a client's lines one at a time, no faster than it reads the replies.

    It is not a generator, so that leaving a loop or cancelling a wait loses no line.
    """

    def __init__(self, splitter: PipedLines, input: Input, output: Output, per_second: int) -> None:
        self._splitter = splitter
        self._input = input
        self._output = output
        self._meter = Meter(per_second)
        self._ready: Iterator[Line] = iter(())
        self._at_end = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Line:
        await asyncio.sleep(self._meter.charge())
        while True:
            # Input waits while replies are unread, so a long pipe never overflows the backlog.
            await self._output.drain()
            if self._input.is_discarded:
                raise StopAsyncIteration
            if (line := next(self._ready, None)) is not None:
                return line
            if self._at_end or self._splitter.is_finished:
                raise StopAsyncIteration
            if data := await self._input.read():
                self._ready = self._splitter.feed(data)
                continue
            self._at_end = True
            # Half a line from a broken connection might be a different command from the whole.
            if self._input.is_complete:
                self._ready = self._splitter.finish()
