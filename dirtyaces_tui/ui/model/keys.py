"""The keys, named once for both the footer and the help page."""

from __future__ import annotations

from typing import NamedTuple

from dirtyaces_tui.engine.public.phrases import Paragraph, paragraph


class Key(NamedTuple):
    shown: str
    brief: str
    # What a click on it in the footer presses.
    name: str = ""
    help: str = ""


ACTIONS = Key("↑↓", "action", help="Pick what to do. In a form, pick a field.")
CHOICE = Key("←→", "choice", help="Pick the card, or whatever else the action asks for.")
NEXT = Key("Tab", "next", "tab", "Go to the action's next choice. In a command, complete the word.")
WORDS = Key("Tab", "words", "tab")
DO = Key(
    "Enter", "do it", "enter", "With the line empty, do what is picked. Otherwise send the line."
)
TICK = Key("Space", "tick", "space", "Tick or untick, where a form asks for several.")
BACK = Key("Esc", "back", "escape", "Close a form or a page, clear the line, or let a bot go on.")
COMMANDS = Key("/", "commands", help="Start a command. /help lists them. Other text is speech.")
HELP = Key("F1", "help", "f1", "These keys, and the rules in force. Or: /view keys")
SHEETS = Key("F2", "sheets", "f2", "Everyone's sheets, and all on the table. Or: /view sheets")
ASCII = Key("F3", "ASCII", "f3", "Plain letters, if borders or suits look wrong. Or: /ascii")
X_CARD = Key("F4", "X-card", "f4", "Pause the table at once. Nobody is told who did. Or: /x")
STORY = Key(
    "F5",
    "story",
    "f5",
    "Give the story the screen, or share it again. Or: /view story, /view table",
)
LESS = Key("F6", "less", "f6", "Hide the game's bookkeeping, or show it. Or: /bookkeeping")
EARLIER = Key(
    "PgUp", "earlier", "pageup", "Read back. Ctrl+Home is the very start; /search finds words."
)
TABLE, MORE = Key("F5", "table", "f5"), Key("F6", "more", "f6")
UP, DOWN = Key("PgUp", "up", "pageup"), Key("PgDn", "down", "pagedown")
LATEST = Key("Esc", "latest", "escape")
RECALL = Key(
    "Ctrl+R", "recall", "ctrl+r", "Bring back what you sent or cleared, further each time."
)
NEW_LINE = Key(
    "\\ Enter",
    "new line",
    "shift+enter",
    "Start a new line. So does Shift+Enter, in some terminals.",
)
QUIT = Key("Ctrl+Q", "quit", "ctrl+q", "Disconnect. Your seat is kept.")
FIELDS, CHANGE, SEND = Key("↑↓", "field"), Key("←→", "change"), Key("Enter", "send", "enter")
ONWARD = Key("Enter", "next", "enter")
COMPLETE = Key("Tab", "complete", "tab")
_TYPING = (NEW_LINE, RECALL, QUIT)
_EXPLAINED = (
    ACTIONS,
    CHOICE,
    NEXT,
    DO,
    TICK,
    BACK,
    COMMANDS,
    HELP,
    SHEETS,
    ASCII,
    X_CARD,
    STORY,
    LESS,
    EARLIER,
)


def keys_page() -> list[Paragraph]:
    entries = [paragraph("entry", key.help, key.shown) for key in (*_EXPLAINED, *_TYPING)]
    mouse = paragraph(
        "entry", "Click picks; again does it. Shift (iTerm2: Option) selects text.", "Mouse"
    )
    link = paragraph("entry", "Click one, or type /links, to see it whole and copy it.", "Links")
    return [paragraph("title", "Keys, and below them the rules"), *entries, mouse, link]
