"""JSON lines: one reply with "ok" for each line in, and an "event" in every other object."""

from __future__ import annotations

import json
from typing import Any

from dirtyaces_tui.engine.phrases import Phrase
from dirtyaces_tui.lines.conversation import Channel, Conversation
from dirtyaces_tui.table.commands.reading import line_as_json
from dirtyaces_tui.table.views import Reply
from dirtyaces_tui.table.visit import Visit

_MISSED_LINES = 200


class JsonMode(Conversation):
    def __init__(self, visit: Visit, channel: Channel) -> None:
        super().__init__(visit, channel)
        self._table = ""
        self._status: dict[str, Any] = {}

    async def greet(self) -> None:
        visit = self.visit
        # Every line gets a reply of its own, so none can be spent on a name. /nick gives one.
        if visit.invited_to and not (reply := await visit.answer_invitation("")).ok:
            self._send(event="error", why=_text(reply.text))
        rejoin = {"rejoin": visit.rejoin_token} if visit.rejoin_token else {}
        self._send(event="hello", you=visit.person.name, **rejoin)

    async def answer(self, line: str) -> Reply:
        return await self.visit.send(line)

    async def show(self, reply: Reply) -> None:
        found = dict(reply.data)
        if reply.text or not reply.ok:
            found["text" if reply.ok else "why"] = _text(reply.text)
        if reply.page and not reply.data:
            found["page"] = [f"{each.term} {_text(each.text)}".strip() for each in reply.page]
        if reply.confirmable:
            found["confirmable"] = True
        self._send(ok=reply.ok, **found)

    async def catch_up(self) -> None:
        visit = self.visit
        glance = await visit.glance()
        table = glance.id if glance else ""
        if table != self._table:
            self._table, self._status = table, {}
            if glance is None:
                self._send(event="lobby", why=visit.parting)
                return
            self._send(event="table", title=glance.title, you=glance.you)
            for line in await visit.lines_before(None, _MISSED_LINES):
                if line.number > visit.missed_after:
                    self._send(event="line", missed=True, **line_as_json(line))
        for line in await visit.news():
            self._send(event="line", **line_as_json(line))
        if glance and (status := glance._asdict()) != self._status:
            self._status = status
            people = {each.name: each.status for each in glance.people}
            self._send(event="changed", awaited=glance.awaited, paused=glance.paused, people=people)

    def _send(self, **content: Any) -> None:
        self.channel.write(json.dumps(content) + "\n")


def _text(phrase: Phrase) -> str:
    return "".join(span.text for span in phrase)
