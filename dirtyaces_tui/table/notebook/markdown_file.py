"""One person's notebook as a Markdown file. Each heading is an entry, with the text under it.

Headings keep their order and their levels, and text is kept as it was written, so that a file
comes out as it went in.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.markdown_text import escaped
from dirtyaces_tui.table.sanitize import clean
from dirtyaces_tui.table.store.records import NotebookEntry

_SCENE_PREFIX = re.compile(r"scene(?: \d+)? ?[:：] *(?=\S)", re.IGNORECASE)
_SCENE_SECTIONS = ("scenes", "prepared scenes")
# A block of HTML would swallow a heading that follows it closely, and so join two entries.
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")
_INLINE = MarkdownIt("commonmark", {"html": False})
# As in "##Krell". One mark before a small letter is a tag.
_CRAMPED_HEADING = re.compile(r"^( {0,3}(?:#{2,6}(?=[^\W\d_])|#(?=[A-Z])))")
_FRONT_MATTER = re.compile(r"---\n\w[\w -]*:.*\n(?:[^#\n].*\n)*?(?:---|\.\.\.)(?:\n|$)")
_VERBATIM = re.compile(r"(`{3,})verbatim\n(.*)\n\1", re.DOTALL)
_LONGEST_UNDERLINED = 80
_LONGEST_HEADING = 500


class Section(NamedTuple):
    name: str
    text: str
    heading: str
    level: int
    under: str = ""
    is_scene: bool = False


class _Heading(NamedTuple):
    text: str
    level: int
    lines: range


def sections_of(text: str, most: int) -> list[Section]:
    """Names may repeat. Raises Refusal."""
    lines = textwrap.dedent("\n".join(map(_cleaned, text.split("\n")))).split("\n")
    headings = list(_headings(lines))
    if len(headings) > most:
        raise Refusal("limit", f"That file has more headings than the limit of {most:,} entries.")
    ends = [*(each.lines.start for each in headings), len(lines)]
    preface = _text_of(lines[: ends[0]])
    found = [Section("Preface", preface, "", 0)] if preface else []
    above: list[Section] = []
    for heading, end in zip(headings, ends[1:], strict=True):
        above = [each for each in above if each.level < heading.level]
        name, under = _name_of(heading.text), above[-1].name if above else ""
        prefix = _SCENE_PREFIX.match(name)
        section = Section(
            name=name[prefix.end() :] if prefix else name,
            text=_text_of(lines[heading.lines.stop : end]),
            heading=heading.text,
            level=heading.level,
            under=under,
            is_scene=bool(prefix) or _holds_scenes(under),
        )
        found.append(section)
        if heading is not headings[0] or _holds_scenes(name) or not _has_title(headings):
            above.append(section)
    return found


def file_of(entries: Iterable[NotebookEntry]) -> str:
    blocks = []
    for entry in entries:
        if entry.level:
            # A last # would be read as a closing mark.
            closing = " #" if entry.heading.endswith(" #") else ""
            blocks.append(f"{'#' * entry.level} {entry.heading}{closing}".rstrip())
        if entry.text:
            blocks.append(_contained(entry.text, is_first=not entry.level))
    return "\n".join(f"{block}\n" for block in blocks)


def heading_for(name: str, is_scene: bool) -> str:
    return f"Scene: {escaped(name)}" if is_scene else escaped(name)


def _cleaned(line: str) -> str:
    """Markdown gives a meaning to indentation, and to two spaces at the end."""
    line = line.replace("\u00a0", " ").replace("\ufeff", "")
    if not (words := clean(line)):
        return ""
    margin = line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4)
    return margin + words + ("  " if line.endswith("  ") else "")


def _headings(lines: list[str]) -> Iterator[_Heading]:
    source = "\n".join(_CRAMPED_HEADING.sub(r"\1 ", line) for line in lines)
    if front := _FRONT_MATTER.match(re.sub("(?m)  $", "", source)):
        count = front[0].rstrip().count("\n") + 1
        source = "\n" * count + "\n".join(source.split("\n")[count:])
    tokens = _BLOCKS.parse(source)
    for index, token in enumerate(tokens):
        if token.level or token.map is None:
            continue
        span = range(*token.map)
        if token.type == "heading_open":
            text = tokens[index + 1].content
            if token.markup != "-" or not _is_prose(text):
                yield _Heading(" ".join(text.split()), int(token.tag[1]), span)
        elif token.type == "fence":
            is_closed = len(span) > len(token.content.splitlines()) + 1
            if not is_closed and re.search("(?m)^#", token.content):
                raise Refusal(
                    "command",
                    f"The {token.markup[:3]} on line {span.start + 1} is never closed, so the "
                    "headings after it would all be one entry. Nothing was changed.",
                )


def _is_prose(underlined: str) -> bool:
    """People draw a rule straight under a paragraph, and mean no heading by it."""
    return "\n" in underlined or len(underlined) > _LONGEST_UNDERLINED or underlined.endswith(".")


def _has_title(headings: list[_Heading]) -> bool:
    return all(each.level > headings[0].level for each in headings[1:])


def _holds_scenes(name: str) -> bool:
    return folded(name).rstrip(":") in _SCENE_SECTIONS


def _name_of(heading: str) -> str:
    parts = _INLINE.parseInline(heading[:_LONGEST_HEADING])[0].children or []
    return " ".join(clean("".join(part.content for part in parts)).split()) or "Untitled"


def _text_of(lines: list[str]) -> str:
    text = "\n".join(lines).lstrip("\n").rstrip()
    fenced = _VERBATIM.fullmatch(text)
    return fenced[2] if fenced else text


def _contained(text: str, is_first: bool) -> str:
    """Typed text is fenced in if it would be read back as more than one entry, or as less."""
    lines = [*([] if is_first else [""]), *text.split("\n"), "", "# Next"]
    try:
        if len(list(_headings(lines))) == 1 and not _VERBATIM.fullmatch(text):
            return text
    except Refusal:
        pass
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}verbatim\n{text}\n{fence}"
