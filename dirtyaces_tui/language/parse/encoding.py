"""Turns a file, however an editor saved it, into clean text."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from chardet import EncodingEra
from chardet.pipeline.orchestrator import _run_pipeline_core as ranked

from dirtyaces_tui.language import limits
from dirtyaces_tui.language.diagnostics import Diagnostic, RulesError
from dirtyaces_tui.language.source import Source

# Left to choose among all that it knows, chardet would take some Windows-1252 for another.
ENCODINGS = frozenset(
    ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
)
_NOT_PLAIN_TEXT = {
    b"PK\x03\x04": "a word processor's document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"{\\rtf": "rich text (RTF)",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
}
# A terminal's colour codes, pasted in with the text, and the Ctrl+Z with which DOS ends a file.
_TERMINAL_CODES = re.compile(rb"\x1b\[[0-9;:]*[mK]|\x1b\(B|\x1a\Z(?<!\0\x1a)")
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
_ODD_SPACES = "\f\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = "\ufeff\u200b\u2060\u00ad\x1a"
# Curly quotes inside straight ones are the author's own, so the straight form is tried first.
_QUOTED = re.compile(
    r'#[^\n]*|""".*?"""(?!")|["“”„]{3}(?P<long>.*?)(?:["“”]{3}(?!["“”])|\Z)'
    r'|"[^"\n]*"|["“”„](?P<short>(?:[^"“”„\n]|“[^"“”„\n]*”)*)["“”]',
    re.DOTALL,
)
_LONG_LINE = re.compile(f"^.{{{limits.LINE_LENGTH + 1}}}", re.MULTILINE)
_SAVE_AS_TEXT = "Save it as plain text, in UTF-8."


def read_source(name: str, data: bytes) -> Source:
    if len(data) > limits.FILE_BYTES:
        raise _refusal(
            name,
            f"This file is larger than {limits.FILE_BYTES // 1024} KB, which is the limit.",
            "Split a large game into a folder of files.",
        )
    text = read_text(name, data)
    if long_line := _LONG_LINE.search(text):
        message = f"This line is longer than {limits.LINE_LENGTH:,} characters, which is the limit."
        place = Source(name, text).place(long_line.start())
        raise RulesError([Diagnostic(place, message, "Break it into several.")])
    return Source(name, _tidied(text))


def read_text(name: str, data: bytes) -> str:
    """Any text file, with plain line ends. Raises RulesError."""
    for mark, what in _NOT_PLAIN_TEXT.items():
        if data.startswith(mark):
            raise _refusal(name, f"This is {what}, not plain text.", _SAVE_AS_TEXT)
    data = _TERMINAL_CODES.sub(b"", data)
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        raise _refusal(name, "This file is damaged, or is not text.", _SAVE_AS_TEXT) from None
    if text is None or "\0" in text:
        message = "This file holds bytes that are not text, such as a terminal's control codes."
        raise _refusal(name, message, _SAVE_AS_TEXT)
    return _replaced(text, _LINE_ENDS, "\n")


def encoding_of(data: bytes) -> str | None:
    """What `chardet.detect` says, before it unpacks 20 MB of models to guess the language too."""
    found = ranked(data, EncodingEra.ALL, limits.FILE_BYTES, include_encodings=ENCODINGS)
    return found[0].encoding


def _tidied(text: str) -> str:
    """As a plain editor would have saved it. Every shipped file comes this way at every start."""
    text = _replaced(_replaced(text, _ODD_SPACES, " "), _INVISIBLE, "")
    if "“" in text or "”" in text or "„" in text:
        text = _QUOTED.sub(_in_straight_quotes, text)
    lines = [line.rstrip(" \t") for line in unicodedata.normalize("NFC", text).split("\n")]
    text = "\n".join(lines)
    # `dedent` is slow to find no margin.
    return (textwrap.dedent(text) if text[:1].isspace() else text).rstrip("\n") + "\n"


def _in_straight_quotes(found: re.Match[str]) -> str:
    if found["long"] is not None and found[0][-1] in '"“”':
        return f'"""{found["long"]}"""'
    return found[0] if found["short"] is None else f'"{found["short"]}"'


def _replaced(text: str, olds: Iterable[str], new: str) -> str:
    for old in olds:
        text = text.replace(old, new)
    return text


def _refusal(name: str, message: str, fix: str) -> RulesError:
    return RulesError([Diagnostic(Source(name, "").place(), message, fix)])
