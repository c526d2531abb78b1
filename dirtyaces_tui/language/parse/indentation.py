"""Indentation and brackets: the part of the syntax that a grammar cannot hold."""

from __future__ import annotations

from collections.abc import Iterator

from lark import Token, UnexpectedToken
from lark.lark import PostLex

from dirtyaces_tui.language import limits

_CLOSERS = {"(": ")", "[": "]"}


class LayoutError(Exception):
    def __init__(self, offset: int, message: str, fix: str) -> None:
        self.offset, self.message, self.fix = offset, message, fix


class MarginError(LayoutError):
    """A line is indented in a way that fits no block."""


class Layout(PostLex):
    """Turns indentation into tokens.

    Lark's own Indenter keeps state between parses, and guesses the width of a tab.
    """

    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        margins = [""]
        brackets: list[Token] = []
        last = None
        for token in stream:
            _check_apart(last, token)
            last = token
            if token.type == "_NL":
                if not brackets:
                    yield token
                    yield from _change_margin(token, margins)
                continue
            if token in _CLOSERS:
                brackets.append(token)
            elif token in (")", "]") and brackets:
                if _CLOSERS[brackets[-1]] != token:
                    raise _unclosed(brackets[-1])
                brackets.pop()
            if len(brackets) + len(margins) > limits.NESTING:
                raise too_deep(token.start_pos or 0)
            yield token
        if brackets:
            raise _unclosed(brackets[-1])


def _check_apart(last: Token | None, token: Token) -> None:
    """Refuses a keyword that is only the start of a word, such as `do` in `double`.

    The lexer finds those wherever no name can stand.
    """
    if last and last.end_pos == token.start_pos and last.isalpha() and token[0].isalnum():
        raise UnexpectedToken(last, {last.type})  # type: ignore[no-untyped-call]


def too_deep(offset: int) -> LayoutError:
    return LayoutError(
        offset,
        f"This is nested more than {limits.NESTING} deep, which is the limit.",
        "Give its parts names of their own, with `define` or `step`.",
    )


def _unclosed(bracket: Token) -> LayoutError:
    return LayoutError(
        bracket.start_pos or 0,
        f"This `{bracket}` is never closed.",
        f"Add the `{_CLOSERS[bracket]}` that goes with it.",
    )


def _change_margin(newline: Token, margins: list[str]) -> Iterator[Token]:
    margin = newline.rpartition("\n")[2]
    offset = newline.end_pos or 0
    if margin in margins:
        while margins[-1] != margin:
            margins.pop()
            yield Token.new_borrow_pos("_DEDENT", margin, newline)
    elif margin.startswith(margins[-1]):
        margins.append(margin)
        yield Token.new_borrow_pos("_INDENT", margin, newline)
    elif margins[-1].startswith(margin):
        raise MarginError(
            offset,
            "This line does not line up with any line above it.",
            "Indent it exactly as far as the lines it belongs with.",
        )
    else:
        raise MarginError(
            offset,
            "This line and the one above mix tabs and spaces, so I cannot tell which is deeper.",
            "Indent with only spaces, or only tabs.",
        )
