"""A window on the story: the latest lines, or wherever the reader has scrolled back to."""

from __future__ import annotations

import math
from collections.abc import Callable

from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.log import REVISIONS, Line
from dirtyaces_tui.ui.rows import Row

_FETCHED = 100
_KEPT = 400
Draw = Callable[[Line], list[Row]]


class Scrollback:
    def __init__(self, visit: SeatAccess) -> None:
        self._visit = visit
        self.lines: list[Line] = []
        # The line at the foot of the pane, and how many of its rows are below it. None: following.
        self.anchor: tuple[int, int] | None = None
        # The lines that the last move told.
        self.fresh_from = 0
        self.missed = range(0)
        self.unread = 0
        self._is_latest = True
        # The row at the head of a column, named as `anchor` names one.
        self._head: tuple[int, int] | None = None
        # The first of the lines that came last, which a column's jump must keep in sight.
        self._arrived = 0

    async def open(self) -> None:
        await self.follow(reload=True)
        last = self.lines[-1].number if self.lines else 0
        self.missed, self.fresh_from = range(self._visit.missed_after + 1, last + 1), last + 1

    async def follow(self, reload: bool = False) -> None:
        if reload or not self._is_latest:
            self.lines = await self._visit.lines_before(None, _FETCHED)
        self.anchor, self.unread, self._is_latest = None, 0, True

    def add(self, news: list[Line]) -> None:
        self._arrived = news[0].number if news else self._arrived
        for line in news:
            if revised := {each.number: each for each in line.revised}:
                self.lines = [revised.get(old.number, old) for old in self.lines]
            if line.kind in REVISIONS:
                continue
            self.unread += self.anchor is not None
            if self._is_latest:
                self.lines.append(line)
        if told := [line.number for line in news if line.kind == "game"]:
            self.fresh_from = told[0]
        self._trim()

    def rows(self, height: int, draw: Draw) -> list[Row]:
        return [row for _, _, row in self._upwards(height, draw)][::-1]

    def column(self, height: int, draw: Draw) -> list[Row]:
        """From the top down. When full it jumps, since scrolling would resend it with each line."""
        rows = self._upwards(height, draw)
        places = [(number, below) for number, below, _ in rows]
        count = len(rows)
        if self.anchor is None and self._head in places:
            count = places.index(self._head) + 1
        elif self.anchor is None and count == height:
            count = max(height * 2 // 3, sum(number >= self._arrived for number, _ in places))
        self._head = places[count - 1] if places else None
        return [row for _, _, row in rows[:count]][::-1]

    async def scroll_up(self, by: int, height: int, draw: Draw) -> None:
        if len(self._upwards(by + height, draw)) < by + height and self.lines:
            self.lines[:0] = await self._visit.lines_before(self.lines[0].number, _FETCHED)
        rows = self._upwards(by + height, draw)
        if rows:
            self.anchor = rows[max(0, min(by, len(rows) - height))][:2]
        self._trim()

    async def scroll_down(self, by: int, draw: Draw) -> None:
        if self.anchor is None:
            return
        number, below = self.anchor
        if not self._is_latest and sum(line.number > number for line in self.lines) <= by:
            await self._fetch_later()
        rows = [
            (line.number, hidden)
            for line in [line for line in self.lines if line.number >= number][: by + 2]
            for hidden in reversed(range(len(draw(line))))
            if line.number > number or hidden < below
        ]
        if len(rows) > by or (rows and not self._is_latest):
            self.anchor = rows[min(by, len(rows)) - 1]
            self._trim()
        else:
            await self.follow()

    async def to_start(self, height: int, draw: Draw) -> None:
        self.lines, self._is_latest = [], False
        await self._fetch_later()
        if self.lines:
            self.anchor = self.lines[0].number, len(draw(self.lines[0])) - 1
            await self.scroll_down(height - 1, draw)

    async def _fetch_later(self) -> None:
        latest = await self._visit.lines_before(None, 1)
        last = end = self.lines[-1].number if self.lines else 0
        later: list[Line] = []
        while latest and end < latest[0].number and not later:
            end = min(end + _FETCHED, latest[0].number)
            found = await self._visit.lines_before(end + 1, _FETCHED)
            later = [line for line in found if line.number > last]
        self.lines += later
        self._is_latest = not latest or end >= latest[0].number

    def _upwards(self, count: int, draw: Draw) -> list[tuple[int, int, Row]]:
        """Rows from the foot of the pane, each with the anchor that would put it there."""
        rows: list[tuple[int, int, Row]] = []
        foot, hidden = self.anchor or (math.inf, 0)
        for line in reversed(self.lines):
            if (number := line.number) > foot:
                continue
            drawn = draw(line)
            first = min(hidden, len(drawn) - 1) if number == foot else 0
            rows += [(number, below, drawn[-1 - below]) for below in range(first, len(drawn))]
            if len(rows) >= count:
                break
        return rows[:count]

    def _trim(self) -> None:
        """Keeps what is near the reader, so that a long campaign costs no more than a short one."""
        if len(self.lines) <= _KEPT:
            return
        end = len(self.lines)
        if self.anchor:
            end = min(end, sum(line.number <= self.anchor[0] for line in self.lines) + _FETCHED)
        self._is_latest &= end == len(self.lines)
        self.lines = self.lines[max(0, end - _KEPT + _FETCHED) : end]
