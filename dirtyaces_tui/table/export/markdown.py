"""An export as Markdown. Only its own marks are markup."""

from __future__ import annotations

from typing import assert_never

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.table.export.blocks import Block, Cast, Heading, Opening, Passage, Sheet
from dirtyaces_tui.table.markdown_text import escaped, escaped_prose, quoted_block


def written(block: Block) -> str:
    match block:
        case Opening(title, subtitle, notice):
            return f"# {escaped(title)}\n\n{escaped(subtitle)} {escaped(notice)}\n"
        case Heading(level, text, byline):
            heading = f"\n{'#' * level} {escaped(text)}\n"
            return f"{heading}\n*{escaped(byline)}*\n" if byline else heading
        case Cast(sheets):
            return "".join(map(_sheet, sheets))
        case Passage():
            return f"\n{_passage(block)}\n"
        case _:
            assert_never(block)


def _sheet(sheet: Sheet) -> str:
    byline = f", {escaped(sheet.byline)}" if sheet.byline else ""
    facts = (f"{label}: {text}" if label else text for label, text in sheet.facts)
    listed = "".join(f"- {escaped(fact)}\n" for fact in facts)
    return f"\n**{escaped(sheet.title)}**{byline}\n" + (f"\n{listed}" if listed else "")


def _passage(passage: Passage) -> str:
    text = escaped_prose(plain(passage.text))
    match passage.manner:
        case "speech" | "action" | "aside":
            return f"**{escaped(passage.lead)}** {text}"
        case "narration":
            return text
        case "moment":
            return quoted_block(f"★ {text}")
        case "bookkeeping":
            return quoted_block(f"· {text}")
        case _:
            assert_never(passage.manner)
