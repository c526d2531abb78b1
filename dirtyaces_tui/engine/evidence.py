"""What the lines of a move show a reader: who made it, by which action, and what else ran."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn

from dirtyaces_tui.engine.game import Game, Outcome
from dirtyaces_tui.engine.model.pieces import Hidden
from dirtyaces_tui.engine.moves.forms import Move
from dirtyaces_tui.engine.public.phrases import Phrase, plain
from dirtyaces_tui.engine.public.views import Told
from dirtyaces_tui.engine.runtime.formatting import label_of
from dirtyaces_tui.language.reach import is_telling, reach
from dirtyaces_tui.language.rulebook import ABSENT, Routine


class Clues(NamedTuple):
    shows_mover: bool
    shows_action: bool
    # Those that must have run, for such lines to be told.
    routines: set[Routine]


class Evidence:
    """Made before the move, when it is still known what else might have been done."""

    def __init__(self, game: Game, move: Move, spend: Callable[[int], None]) -> None:
        self._game, self._move, self._spend = game, move.opening, spend
        state, run = game.state, game.reading_as(None)
        # What a form finds out by `peek` or `can` is for its own seat alone.
        run.oracle = _withhold
        every = (each for seat in state.seats for each in game.openings(seat))
        self._openings = [each for each in every if not each.is_ruled_out(run)]
        self._asked = {question.routine for question in state.questions}
        self._after_any_move = [step for step, _ in state.queue]
        self._after_any_move += [rule for rule, _, _ in game.program.watchful_rules]

    def read(self, outcome: Outcome, reader: int | None) -> Clues:
        form, seat, _ = self._move
        lines, ran = lines_read(outcome.told, reader), set(outcome.trail)
        sources = [each for each in (*self._tellers(lines), *self._askers(ran)) if each & ran]
        is_secret = self._move.is_secret
        is_named = not is_secret and self._names_mover(lines)
        others = [each for each in self._openings if each.seat is seat or not is_named]
        rivals = {each.form.routine for each in others} - {form.routine}
        nodes, elsewhere = reach(self._game.program.book, [*rivals, *self._after_any_move])
        self._spend(len(nodes) // 8)
        shows_action = not is_secret and any(not each & elsewhere for each in sources)
        is_sole = all(each.seat is seat for each in others if each.form is form)
        evident = (routine for each in sources if len(each) == 1 for routine in each)
        return Clues(is_named or (shows_action and is_sole), shows_action, _sure_to_run(evident))

    def _names_mover(self, lines: list[Phrase]) -> bool:
        """Whether they name its maker, or a thing that is openly theirs, such as a character."""
        seat, run = self._move.seat, self._game.reading_as(None)
        theirs = [
            thing
            for thing in self._game.state.things()
            for name, field in thing.kind.fields.items()
            if thing.fields[name] is seat and field.seen_by is ABSENT
        ]
        names = {seat.name, *(plain(tuple(label_of(run, each))) for each in (seat, *theirs))}
        return any(span.kind == "name" and span.text in names for line in lines for span in line)

    def _tellers(self, lines: list[Phrase]) -> list[set[Routine]]:
        """For each line, the routines with words of their own that it could have come from."""
        book, texts = self._game.program.book, [plain(line) for line in lines]
        found: list[set[Routine]] = [set() for _ in texts]
        cost = 1 + len(texts) // 4 + sum(map(len, texts)) // 2_000
        groups = book.steps, book.earlier_steps, book.actions, book.rules, book.questions
        for routine in (each for group in groups for each in group.values()) if texts else ():
            for fixed in _wordings(routine):
                self._spend(cost)
                for text, tellers in zip(texts, found, strict=True):
                    if _has_in_order(text, fixed):
                        tellers.add(routine)
        return found

    def _askers(self, ran: set[Routine]) -> list[set[Routine]]:
        """A question that the table can see being asked shows as much as a line."""
        now = {each.routine for each in self._game.state.questions if not each.routine.is_secret}
        asked = now - self._asked
        return [
            {routine}
            for routine in (ran if asked else ())
            if any(node.operation == "ask" and node.value in asked for node in routine.body.walk())
        ]


def lines_read(told: list[Told], reader: int | None) -> list[Phrase]:
    return [line for each in told if (line := each.for_seat(reader)) is not None]


def _wordings(routine: Routine) -> list[list[str]]:
    """The fixed words of each text that it tells, of those that have any."""
    tellings = filter(is_telling, routine.body.walk())
    texts = (node for each in tellings for node in each.walk() if node.operation == "text")
    fixed = ([part.value for part in text.children if part.operation == "words"] for text in texts)
    return [words for words in fixed if any(map(str.isalpha, "".join(words)))]


def _has_in_order(text: str, pieces: list[str]) -> bool:
    start = 0
    for piece in pieces:
        if (start := text.find(piece, start)) < 0:
            return False
        start += len(piece)
    return True


def _sure_to_run(routines: Iterable[Routine]) -> set[Routine]:
    """These, and all that they set off under no condition."""
    found: set[Routine] = set()
    unread = list(routines)
    while unread:
        if (routine := unread.pop()) not in found:
            found.add(routine)
            unread += routine.after
            lines = [routine.body]
            for line in lines:
                if line.operation == "block":
                    lines += line.children
                elif line.operation == "do":
                    unread.append(line.value)
    return found


def _withhold(find_out: object) -> NoReturn:
    raise Hidden
