"""Plain lines, for screen readers and pipes. It says when you are awaited, and what you can do."""

from __future__ import annotations

from collections.abc import Iterable

from dirtyaces_tui.engine.phrases import spoken
from dirtyaces_tui.language.diagnostics import series
from dirtyaces_tui.lines import describing
from dirtyaces_tui.lines.conversation import Channel, Conversation
from dirtyaces_tui.table.log import SPOKEN, Line, lead_in
from dirtyaces_tui.table.views import Reply, TableView
from dirtyaces_tui.table.visit import Visit

_RECAP_LINES = 5
_MISSED_LINES = 50
_ASK_NAME = "What shall the table call you?"


class LineMode(Conversation):
    def __init__(self, visit: Visit, channel: Channel) -> None:
        super().__init__(visit, channel)
        self._view: TableView | None = None
        self._is_new = True
        # What they were last told they could do, so that it is not said again and again.
        self._prompt: list[str] = []

    async def greet(self) -> None:
        self._say(["Dirty Aces TUI, in lines of text. /help lists the commands."])
        if self.visit.invited_to:
            self._say([_ASK_NAME])

    async def answer(self, line: str) -> Reply | None:
        visit, is_command = self.visit, line.lstrip().startswith("/")
        if visit.invited_to:
            reply = await visit.answer_invitation("" if is_command else line.strip())
            if not reply.ok or not is_command:
                return reply
            await self.catch_up()
        return await visit.send(line) if line.strip() else None

    async def show(self, reply: Reply) -> None:
        view = await self.visit.view() if reply.request in ("look", "moves") else None
        if view and reply.request == "look":
            self._say([*describing.table_lines(view), *self._waiting(view)])
        elif view:
            moves = describing.move_lines(reply.data["moves"], view.game.actions)
            offers = [f"{each.command}: {each.refusal or each.help}" for each in view.offers]
            self._say([*moves, *offers] or ["There is nothing for you to do just now."])
        elif reply.page:
            self._say(describing.page_lines(reply.page))
        elif reply.text:
            ending = (
                " To go ahead, type it again with a space and ! at the end." * reply.confirmable
            )
            lead = "" if reply.ok else "Warning. " if reply.confirmable else "Refused. "
            self._say([f"{lead}{describing.said(reply.text)}{ending}"])
        if self.visit.invited_to:
            self._say([_ASK_NAME])

    async def catch_up(self) -> None:
        visit, before = self.visit, self._view
        view = self._view = await visit.view()
        if view is None:
            if (before or self._is_new) and not visit.invited_to:
                await self._lobby()
        elif before is None or before.id != view.id:
            await self._arrive(view)
        else:
            self._say(map(_line, await visit.news()))
            self._say(_changes(before, view))
        self._is_new = False
        if view and (prompt := await self._prompt_for(view)) != self._prompt:
            self._prompt = prompt
            self._say(prompt)

    async def _lobby(self) -> None:
        lobby = await self.visit.lobby_view()
        self._say([lobby.notice] if lobby.notice else [])
        self._say([f"You are {lobby.you}, in the lobby."])
        self._say(f"{each.label}: {each.command}" for each in lobby.offers if not each.has_form)
        self._say(["To see the games: /games. Then /practice GAME, or /new GAME, or /join CODE."])

    async def _arrive(self, view: TableView) -> None:
        visit, self._prompt = self.visit, []
        lines = await visit.lines_before(None, _MISSED_LINES)
        missed = [line for line in lines if line.number > visit.missed_after]
        self._say([f"You are {view.you}.", *describing.table_lines(view)])
        self._say(map(_line, lines[: len(lines) - len(missed)][-_RECAP_LINES:]))
        if missed:
            more = " /history has more." * (len(missed) == _MISSED_LINES)
            self._say([f"While you were away:{more}", *map(_line, missed)])
        if view.invitation and not view.game.started:
            self._say([f"Friends join with: {view.invitation}"])
        self._say([visit.rejoin_advice()] if visit.rejoin_token else [])
        self._say(map(_line, await visit.news()))

    async def _prompt_for(self, view: TableView) -> list[str]:
        game = view.game
        if view.paused:
            return ["Play is paused. Anyone can /resume."]
        if not game.started:
            return ["When everyone is here, /start. /bot adds a bot."] if view.runs_table else []
        open_now = [action for action in game.actions if action.refusal is None]
        is_awaited = game.you is not None and game.seats[game.you].awaited
        worthwhile = [
            action.name
            for action in open_now
            if action.awaited or action.score > 0 or (is_awaited and not action.anytime)
        ]
        if not is_awaited and not worthwhile:
            return self._waiting(view)
        moves = (await self.visit.send("/moves")).data.get("moves", [])
        chief = [m for m in moves if m["awaited"] or m["score"] > 0]
        others = [f"/{m['action']}" for m in moves if m["action"] in worthwhile and m not in chief]
        return [
            "The table is waiting for you." if is_awaited else "You can cut in.",
            *describing.prompt_lines(view),
            *describing.move_lines(chief, game.actions),
            *([f"Or {series(others, 'or')}. /moves explains each."] if others else []),
        ]

    def _waiting(self, view: TableView) -> list[str]:
        names = ["you" if s.id == view.game.you else s.name for s in view.game.seats if s.awaited]
        return [f"Waiting for {series(names)}."] if names else []

    def _say(self, lines: Iterable[str]) -> None:
        if text := "".join(f"{line}\n" for line in lines):
            self.channel.write(text)


def _line(line: Line) -> str:
    as_typed = line.kind in (*SPOKEN, "fault")
    return f"{lead_in(line)} {spoken(line.text) if as_typed else describing.said(line.text)}"


def _changes(before: TableView, view: TableView) -> Iterable[str]:
    was = {each.name: each.status for each in before.people}
    for each in view.people:
        if {was.get(each.name), each.status} == {"here", "away"}:
            yield f"(Table) {each.name} is {'back' if each.status == 'here' else 'away'}."
    if view.game.finished and not before.game.finished:
        yield next(describing.table_lines(view))
    if view.notice and view.notice != before.notice:
        yield f"(Table) {view.notice}"
