"""`rename "Gold" to "Scrip"`. It rewrites the rules before they run, so it never meets what
people type.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.source import Word
from dirtyaces_tui.language.variants import Entry, Outline

Reword = Callable[[str], str]


def apply_renames(outline: Outline) -> Reword:
    """All are made at once, so two words can be swapped. Returns what does it to other text."""
    words = {str(old): entry.content for old, entry in outline.entries["rename"].items()}
    if not words:
        return str
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    # A word after a lone slash is a command, which keeps its name.
    pattern = re.compile(rf"(?<!\w)(?<!(?<!\w)/)(?:{longest_first})(?!\w)")
    reword = partial(pattern.sub, lambda found: words[found[0]])
    outline.game = outline.game._replace(help=reword(outline.game.help))
    renamers = {entry.origin for entry in outline.entries["rename"].values()}
    outline.variants = [
        each if each.name in renamers else each._replace(help=reword(each.help))
        for each in outline.variants
    ]
    for entries in outline.entries.values():
        for newest in entries.values():
            entry: Entry | None = newest
            while entry:
                if entry.declaration.kind != "example":
                    entry.declaration = _reworded(entry.declaration, reword)
                elif not renamers & {entry.origin, *outline.builds_on.get(entry.origin, ())}:
                    entry.declaration = _with_told_reworded(entry.declaration, reword)
                entry = entry.previous
    return reword


def _with_told_reworded(example: syntax.Declaration, reword: Reword) -> syntax.Declaration:
    """An example's other texts stand for what people typed."""
    content: Any = example.content
    body = tuple(
        _reworded(line, reword)
        if isinstance(line, syntax.Verb) and line.word == "expect_told"
        else line
        for line in content.body
    )
    return example._replace(content=content._replace(body=body))


def _reworded(piece: Any, reword: Reword) -> Any:
    if not isinstance(piece, tuple):
        return piece
    parts = [_reworded(part, reword) for part in piece]
    piece = tuple(parts) if type(piece) is tuple else type(piece)(*parts)
    match piece:
        case syntax.Text():
            texts = (reword(part) if isinstance(part, str) else part for part in piece.parts)
            return piece._replace(parts=tuple(texts))
        case syntax.Declaration():
            return piece._replace(help=reword(piece.help), comment=reword(piece.comment))
        case syntax.CardRow():
            return piece._replace(title=Word.at(reword(piece.title), piece.title.place))
        case syntax.Ask():
            return piece._replace(help=reword(piece.help))
        case syntax.Choose():
            return piece._replace(label=reword(piece.label))
        case syntax.CardRow():
            return piece._replace(title=Word.at(reword(piece.title), piece.title.place))
        case syntax.Phases():
            return piece._replace(titles=tuple(map(reword, piece.titles)))
        case syntax.Page():
            aliases = tuple(map(reword, piece.aliases))
            return piece._replace(title=reword(piece.title), aliases=aliases)
    return piece
