"""`dirtyaces rulebook`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from dirtyaces_tui.engine.game import Game, compile_rules
from dirtyaces_tui.engine.public.phrases import Paragraph, plain
from dirtyaces_tui.engine.view.handbook import glossary, handbook
from dirtyaces_tui.language.rulebook import Example
from dirtyaces_tui.workshop.targets import Target

_WIDTH = 100


def rulebook_text(target: Target) -> str:
    book = target.load(examples=not target.variants)
    page = [*handbook(Game.new(compile_rules(book), "")), *glossary(book)]
    fixtures = [each for each in book.examples if each.note.place.text.isidentifier()]
    lines = [line for paragraph in page for line in _lines(paragraph)]
    lines += ["", "Examples to start from, with `given`"] if fixtures else []
    lines += [f"  {each.note.place.text}\n      {each.title}{_cast(each)}" for each in fixtures]
    return "\n".join(lines).strip()


def _cast(example: Example) -> str:
    seats = [line.value for line in example.lines if line.operation == "seat"]
    names = ", ".join(f"{name} ({role})" for _, name, role in seats)
    return f"\n      Seats: {names}" if seats else ""


def _lines(paragraph: Paragraph) -> Iterator[str]:
    style, text = paragraph.style, plain(paragraph.text)
    if style in ("title", "heading"):
        yield ""
        yield text
        if style == "title":
            yield "=" * len(text)
        return
    if paragraph.term:
        yield f"  {paragraph.term}"
    indent = " " * 6 if paragraph.term else ""
    yield from textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)
    if style == "prose":
        yield ""
