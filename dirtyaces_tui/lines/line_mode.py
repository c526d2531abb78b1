"""Plain lines, for screen readers and pipes. It says when you are awaited, and what you can do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from dirtyaces_tui.engine.public.phrases import paragraph, plain, words
from dirtyaces_tui.engine.public.tokens import split_command
from dirtyaces_tui.engine.public.views import ActionView
from dirtyaces_tui.english import series
from dirtyaces_tui.lines import sentences
from dirtyaces_tui.lines.conversation import Channel, Conversation
from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.views import Reply, TableView, own_widgets, rejoin_advice

_RECAP_LINES = 5
_MISSED_LINES = 50
_ASK_NAME = "What shall the table call you?"
_TO_CONFIRM = " To go ahead, type it again with a space and ! at the end."
_TO_START = "When everyone is here, /start. /bot adds a bot."
_TO_LEARN_MORE = "/moves explains every move, /help and a move's name its choices, /look the table."


class LineMode(Conversation):
    def __init__(self, visit: SeatAccess, channel: Channel) -> None:
        super().__init__(visit, channel)
        self._view: TableView | None = None
        self._is_new = True
        # What they were last prompted about, so that it is not said again and again.
        self._situation: object = None
        self._waited_for: set[str] | None = None
        self._explained: set[str] = set()

    async def greet(self) -> None:
        await self.say(["Dirty Aces TUI, in lines of text. /help lists the commands."])
        await self.say([_ASK_NAME] if self.visit.is_invited else [])

    async def answer(self, line: str) -> Reply | None:
        visit, line = self.visit, line.strip()
        name, rest = split_command(line) if line.startswith("/") else ("", "")
        if visit.is_invited and name != "quit":
            reply = await visit.answer_invitation("" if name else line)
            if not reply.ok or not name:
                return reply
            await self.catch_up()
        if not line:
            return None
        reply = await visit.send(line)
        actions = {action.name for action in self._view.game.actions} if self._view else set()
        if reply.ok and name in actions:
            # Their next turn may be just like this one, and is news all the same.
            self._situation = None
        elif name in actions and not reply.confirmable:
            # What they were last offered may since have been taken by someone else.
            moves = (await visit.send("/moves")).data.get("moves", [])
            if examples := next((m["examples"] for m in moves if m["action"] == name), None):
                advice = f" You could type {series(examples[:3], 'or')}"
                reply = evolve(reply, text=(*reply.text, *words(advice)))
        if reply.ok and name == "help" and split_command(rest)[0] in actions:
            form = await visit.form(rest, {})
            fields = form.fields if form else ()
            reply.page.extend(paragraph("text", sentences.field_line(each)) for each in fields)
        return reply

    async def show(self, reply: Reply) -> None:
        view = await self.visit.view() if reply.request in ("look", "moves") else None
        if view and reply.request == "look":
            lines = [*sentences.table_lines(view), *sentences.own_lines(view)]
            await self.say([*lines, *_waiting(view)])
        elif view:
            await self.say(_all_moves(view, reply.data["moves"]))
        elif reply.page:
            await self.say(sentences.page_lines(reply.page))
        elif reply.text:
            ending = _TO_CONFIRM if reply.confirmable else ""
            lead = "" if reply.ok else "Warning. " if reply.confirmable else "Refused. "
            await self.say([f"{lead}{sentences.said(reply.text)}{ending}"])
        await self.say([_ASK_NAME] if self.visit.is_invited else [])

    async def catch_up(self) -> None:
        visit, before = self.visit, self._view
        view = self._view = await visit.view(soon=True)
        if view is None:
            if (before or self._is_new) and not visit.is_invited:
                self._is_new = False
                await self._lobby()
            return
        self._is_new = False
        if before is None or before.id != view.id:
            await self._arrive(view)
        else:
            await self.say([*sentences.story_lines(await visit.news()), *_changes(before, view)])
        await self.say(await self._prompt(view))

    async def _lobby(self) -> None:
        lobby = await self.visit.lobby_view()
        returns = [each for each in lobby.offers if split_command(each.command)[0] == "open"]
        await self.say(
            [
                *([f"(Table) {lobby.notice}"] if lobby.notice else []),
                f"You are {lobby.you}, in the lobby.",
                *(f"{each.label}: {each.command}" for each in returns),
                "To see the games: /games. Then /practice GAME, or /new GAME, or /join CODE.",
            ]
        )

    async def _arrive(self, view: TableView) -> None:
        visit, self._situation, self._waited_for = self.visit, None, None
        story = await visit.lines_before(None, _MISSED_LINES)
        missed = [line for line in story if line.number > visit.missed_after]
        lines = [f"You are {view.you}.", *sentences.table_lines(view)]
        lines += sentences.story_lines(story[: len(story) - len(missed)][-_RECAP_LINES:])
        if missed:
            more = " /history has more." if len(missed) == _MISSED_LINES else ""
            lines += [f"While you were away:{more}", *sentences.story_lines(missed)]
        if view.invitation and not view.game.started:
            lines.append(f"Friends join with: {view.invitation}")
        lines += [plain(rejoin_advice(visit.rejoin_line))] if visit.rejoin_token else []
        lines += [f"(Table) {view.notice}"] if view.notice else []
        await self.say([*lines, *sentences.story_lines(await visit.news())])

    async def _prompt(self, view: TableView) -> list[str]:
        game = view.game
        is_awaited = game.you is not None and game.seats[game.you].awaited and bool(game.actions)
        worthwhile = {
            action.name: action
            for action in game.actions
            if action.refusal is None
            and (action.awaited or action.score > 0 or (is_awaited and not action.anytime))
        }
        chief = {name: each.prompt for name, each in worthwhile.items() if _is_chief(each)}
        cards = [widget.cards for widget in own_widgets(view)] if chief else []
        situation = (view.paused, game.started, view.runs_table, is_awaited, chief, cards)
        is_same, self._situation = situation == self._situation, situation
        if view.paused:
            return [] if is_same else ["Play is paused. Anyone can /resume."]
        if not game.started:
            advice = _TO_START if view.runs_table else "Waiting for the game to start."
            return [] if is_same else [advice]
        if not is_awaited and not chief:
            return self._newly_waiting(view)
        self._waited_for = None
        return [] if is_same else await self._invitation_to_move(view, is_awaited, worthwhile)

    async def _invitation_to_move(
        self, view: TableView, is_awaited: bool, worthwhile: dict[str, ActionView]
    ) -> list[str]:
        lines = ["The table is waiting for you." if is_awaited else "You can cut in."]
        lines += sentences.own_lines(view)
        others = []
        for move in (await self.visit.send("/moves")).data.get("moves", []):
            name = move["action"]
            if move["awaited"] or move["score"] > 0:
                is_new = name not in self._explained
                lines.append(sentences.move_line(move, worthwhile.get(name), explained=is_new))
                self._explained.add(name)
            elif name in worthwhile:
                others.append(f"/{name}")
        lines += [f"Or {series(others, 'or')}."] if others else []
        lines += [] if "moves" in self._explained else [_TO_LEARN_MORE]
        self._explained.add("moves")
        return lines

    def _newly_waiting(self, view: TableView) -> list[str]:
        """Once when their own turn ends, and after that only as it comes to another person."""
        bots = {each.name for each in view.people if each.status == "bot"}
        people = {seat.name for seat in view.game.seats if seat.awaited} - bots
        before, self._waited_for = self._waited_for, people
        return _waiting(view) if before is None or people - before else []


def _is_chief(action: ActionView) -> bool:
    return action.awaited or action.score > 0


def _waiting(view: TableView) -> list[str]:
    names = ["you" if s.id == view.game.you else s.name for s in view.game.seats if s.awaited]
    return [f"Waiting for {series(names)}."] if names else []


def _all_moves(view: TableView, moves: list[dict[str, Any]]) -> list[str]:
    actions = {action.name: action for action in view.game.actions}
    lines = [sentences.move_line(m, actions.get(m["action"]), explained=True) for m in moves]
    lines += [f"Type {each.command} - {each.refusal or each.help}" for each in view.offers]
    return lines or ["There is nothing for you to do just now."]


def _changes(before: TableView, view: TableView) -> Iterable[str]:
    was = {each.name: each.status for each in before.people}
    for each in view.people:
        if {was.get(each.name), each.status} == {"here", "away"}:
            yield f"(Table) {each.name} is {'back' if each.status == 'here' else 'away'}."
    if view.game.finished and not before.game.finished:
        yield next(sentences.table_lines(view))
    if view.notice and view.notice != before.notice:
        yield f"(Table) {view.notice}"
