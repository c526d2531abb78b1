"""Text in three quotes, which may hold straight quotes and run over lines."""

import re

QUOTES = '"""'
_TEXT_OR_COMMENT = re.compile(r'""".*?"""(?!")|"[^"\n]*"|#[^\n]*', re.DOTALL)
_BREAK = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")


def quote_width(quoted: str) -> int:
    return len(QUOTES) if quoted.startswith(QUOTES) else 1


def flowed(text: str) -> str:
    """A line break is a space, and an empty line starts a paragraph."""
    return _BREAK.sub(lambda found: "\n\n" if found[0].count("\n") > 1 else " ", text)


def on_one_line(file: str) -> str:
    """With each long text's line breaks as spaces, for what reads a file by its lines."""
    if QUOTES not in file:
        return file
    return _TEXT_OR_COMMENT.sub(lambda found: found[0].replace("\n", " "), file)
