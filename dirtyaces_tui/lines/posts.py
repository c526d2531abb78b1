"""Where a post of several lines begins and ends, when lines are all that can be sent."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from dirtyaces_tui.engine.public.phrases import words
from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.slashes import PRIVATE_COMMANDS, command_in, is_whole, is_x_card
from dirtyaces_tui.table.views import Reply

_HOW_TO_END = "/send sends it, and /cancel drops it."
# Well over what a table takes, so that it is the table which states the limit.
_MOST_LETTERS = 100_000


class Composer:
    """Between /write and /send, lines are gathered into one post."""

    def __init__(self, visit: SeatAccess) -> None:
        self._visit = visit
        self._text: str | None = None

    def takes(self, line: str) -> bool:
        return self.is_writing and not is_x_card(line) and line.strip().lower() != "/quit"

    @property
    def is_writing(self) -> bool:
        return self._text is not None

    def begin(self, first_line: str) -> Reply:
        self._text = first_line
        return Reply.saying(f"Write as many lines as you like. {_HOW_TO_END}", writing=True)

    def abandon(self) -> Reply | None:
        """When input ends. The words are handed back, as the screen's are when it closes."""
        text, self._text = (self._text or "").strip(), None
        return Reply(False, words(f"With no /send, this was not sent: {text}")) if text else None

    async def take(self, line: str) -> Reply:
        word, text = line.strip().lower(), self._text or ""
        if word == "/cancel":
            self._text = None
            return Reply.saying("Nothing was sent.")
        if word == "/send":
            reply = await self._visit.send(text)
            if reply.ok:
                self._text = None
                return reply
            kept = words(f" You are still writing. {_HOW_TO_END}")
            return evolve(reply, text=reply.text + kept, data={"writing": True}, confirmable=False)
        if len(text) + len(line) > _MOST_LETTERS:
            why = f"That is over {_MOST_LETTERS:,} characters in all. {_HOW_TO_END}"
            return Reply(False, words(why), data={"writing": True})
        self._text = f"{text}\n{line}" if text else line
        return Reply(data={"writing": True})


def posts_in(pasted: str, visit: SeatAccess) -> Iterator[str]:
    """Lines that were pasted together. Each is asked for once the one before has been obeyed.

    A line goes with the one above, unless it is a command or the one above is known to be whole.
    After an empty line, only another secret ends a secret.
    """
    post, *lines = pasted.strip("\n").split("\n")
    head = command_in(post, visit)
    for line in lines:
        name, follows_gap = command_in(line, visit), post.endswith("\n")
        if name is None:
            is_apart = bool(line.strip()) and not follows_gap and is_whole(head, visit)
        else:
            is_apart = name in PRIVATE_COMMANDS or not (follows_gap and head in PRIVATE_COMMANDS)
        if is_apart:
            yield post
            post, head = line, name
        else:
            post += f"\n{line.strip()}"
    yield post
