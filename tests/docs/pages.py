"""Reads the blocks and tables of a Markdown page."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
AUTHORS_PAGES = ("tutorial", "language", "cookbook", "workshop")
FENCE = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)


class Block(NamedTuple):
    kind: str
    text: str
    line: int


def files(name):
    """A page, and then the topics in its folder, in the order that it links to them."""
    front = ROOT / "docs" / f"{name}.md"
    topics = re.findall(rf"\]\(({name}/[\w-]+\.md)\)", front.read_text(encoding="utf-8"))
    return [front, *(front.parent / topic for topic in dict.fromkeys(topics))]


def page(name):
    return "\n".join(file.read_text(encoding="utf-8") for file in files(name))


def blocks(markdown):
    return [
        Block(found[1], found[2], markdown.count("\n", 0, found.start()) + 1)
        for found in FENCE.finditer(markdown)
    ]


def prose(markdown):
    return FENCE.sub("", markdown)


def section(markdown, heading):
    return re.split(r"^#+ ", prose(markdown).partition(f"# {heading}\n")[2], flags=re.MULTILINE)[0]


def rows(markdown, heading):
    """Those of every table that has this column, each as {column: cell}."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", prose(markdown), re.MULTILINE):
        head, _, *body = ([c.strip() for c in row.split("|")[1:-1]] for row in table.splitlines())
        if heading in head:
            found += [dict(zip(head, cells, strict=True)) for cells in body]
    return found


def code_words(markdown):
    spans = re.findall(r"`([^`]+)`", prose(markdown))
    return {word for span in spans for word in re.findall(r"(?:--|/)?\w+", span)}


def size(listing):
    """The lines of a variant that are not comments, blank or examples."""
    count, in_example = 0, False
    for line in listing.sources[0].text.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            in_example = in_example if line[0].isspace() else line.startswith("example ")
            count += not in_example
    return count
