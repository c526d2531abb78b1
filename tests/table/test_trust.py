"""However people come, go and change seats, nobody reads a line or a hand that is not theirs.

The model knows only what a person at the table would: which name is shown for whom.
"""

from random import Random

import pytest

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.matching import folded
from tests.support.tables import log, look

# Some begin like others, and some differ only by case or an accent.
NAMES = ("ann", "Ann", "anna", "dan", "dana", "bo", "Bo", "zoë", "zoe", "dee", "Mary", "Mary Jo")
STEPS = 70
KINDS = ("back", "drop", "leave", "nick", "sit", *["join", "whisper"] * 2, *["rule"] * 3)


class Model:
    def __init__(self, room, visits, random):
        self.room, self.random = room, random
        self.visits = {visit.person.id: visit for visit in visits}
        self.table = visits[0].table
        self.code = self.table.record.code
        # For each mark that a private line holds, the keys that may read it.
        self.secrets = {}
        self.keys_made = 0

    def name(self):
        present = [each.name for each in self.table.record.members]
        name = self.random.choice(present if self.random.random() < 0.7 else NAMES)
        return f'"{name}"'

    def present(self):
        return [visit for visit in self.visits.values() if visit.table]

    def keeper(self):
        return next((v for v in self.present() if v.person.id in self.table.keepers()), None)

    def called(self, typed):
        """The key that the table shows under that whole name."""
        members = self.table.record.members
        return {each.person for each in members if folded(each.name) == folded(typed.strip('"'))}

    async def step(self):
        """For each seat that this may rightly give to someone, the keys that may get it."""
        anyone, keeper = self.random.choice(self.present() or [None]), self.keeper()
        kind = self.random.choice(KINDS)
        if kind in ("join", "back") or anyone is None:
            return await self.connect(is_new=kind == "join")
        if kind == "rule" and keeper:
            return await self.rule(keeper)
        if kind == "drop":
            anyone.close()
        elif kind == "whisper":
            await self.whisper(anyone)
        elif kind == "sit":
            seat = self.name()
            await anyone.send(f"/sit {seat}")
            return {seat.strip('"'): {anyone.person.id}}
        else:
            await anyone.send(
                "/leave !" if kind == "leave" else f"/nick {self.random.choice(NAMES)}"
            )
        return {}

    async def connect(self, is_new):
        self.keys_made += 1
        old = self.random.choice([*self.visits]).removeprefix("SHA256:")
        visit = await self.room.visit(f"key {self.keys_made}" if is_new else old, login="someone")
        if earlier := self.visits.get(visit.person.id):
            earlier.close()
        self.visits[visit.person.id] = visit
        member = self.table.record.member(visit.person.id)
        name = member.name if member else self.random.choice(NAMES)
        await visit.send(f"/nick {name}")
        seats = zip(self.table.game.state.seats, self.table.record.occupants, strict=True)
        vacant = [seat.name for seat, occupant in seats if not occupant and seat.role == "player"]
        await visit.send(f"/join {self.code}")
        own = [seat.strip('"') for seat in self.names_before if folded(seat) == folded(name)]
        return {seat: {visit.person.id} for seat in (*own, *(vacant if len(vacant) == 1 else ()))}

    async def rule(self, keeper):
        seat, person = self.name(), self.name()
        meant = self.called(person)
        kind = self.random.choice(["free", "free", "give", "bot", "dealer", "peek"])
        if kind == "peek":
            if (await keeper.send(f"/peek {seat}.hand")).ok:
                self.secrets[self.table.record.lines] = {keeper.person.id}
            return {}
        if kind == "dealer":
            seats = self.table.game.state.seats
            theirs = [
                seats[i].name for i, key in enumerate(self.table.record.occupants) if key in meant
            ]
            leading = seats[0].name
            await keeper.send(f"/dealer {person}")
            return {leading: meant} | {name: {self.holder_before[0]} for name in theirs}
        lines = {"free": f"/give {seat}", "give": f"/give {seat} {person}", "bot": f"/bot {seat}"}
        await keeper.send(lines[kind])
        return {seat.strip('"'): meant} if kind == "give" else {}

    async def whisper(self, sender):
        name = self.name()
        meant = self.called(name)
        if (await sender.send(f"/whisper {name} quince")).ok:
            assert len(meant) == 1, f"{name} was guessed at"
            self.secrets[self.table.record.lines] = meant | {sender.person.id}

    async def play(self):
        for _ in range(STEPS):
            self.names_before = [seat.name for seat in self.table.game.state.seats]
            self.holder_before = list(self.table.record.occupants)
            allowed = {folded(name): keys for name, keys in (await self.step()).items()}
            holders = self.table.record.occupants
            for name, old, new in zip(self.names_before, self.holder_before, holders, strict=False):
                assert new in (old, "", "bot", *allowed.get(folded(name), ())), f"{name}'s seat"
            for visit in self.present():
                await self.check(visit)

    async def check(self, visit):
        key = visit.person.id
        for line in await visit.lines_before(10**9, 1000):
            if line.number in self.secrets:
                has_cards = any(span.kind == "card" for span in line.text)
                is_read = has_cards or "quince" in plain(line.text)
                assert not is_read or key in self.secrets[line.number], await log(visit)
        holders = self.table.record.occupants
        for seat, holder in zip((await look(visit))["seats"], holders, strict=True):
            assert holder == key or not any(seat["fields"].get("hand", ()))


@pytest.mark.parametrize("seed", range(20))
async def test_no_line_or_hand_reaches_anyone_it_was_not_meant_for(room, parlour, seed):
    model = Model(room, parlour, Random(seed))
    await model.play()
    assert model.secrets
