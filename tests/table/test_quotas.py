"""What one address may add to the store, however many keys and guests it comes as."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.rates import Meter
from dirtyaces_tui.table.live import bot_runner
from tests.support.tables import (
    do,
    hand,
    library_with_test_rules,
    log,
    look,
    refusal,
    until,
    upload,
)

DAY = 24 * 60 * 60
ELSEWHERE = "198.51.100.1"


@pytest.fixture
def clock(monkeypatch):
    """It stands still until `now` is changed."""
    clock = SimpleNamespace(now=time.monotonic())
    clock.monotonic = lambda: clock.now
    for module in ("rates", "table.quotas"):
        monkeypatch.setattr(f"dirtyaces_tui.{module}.time", clock)
    return clock


@pytest.fixture
def limited(open_room, clock):
    return lambda **limits: open_room(library=library_with_test_rules(), **limits)


async def until_refused(visit, *lines):
    """Sends the lines round and round. Returns how many were accepted, and the refusal."""
    for count in range(500):
        if not (reply := await visit.send(lines[count % len(lines)])).ok:
            return count, plain(reply.text)
    raise AssertionError("Nothing was refused.")


async def use_up_play(visit):
    assert "bytes of play a week" in (await until_refused(visit, "/bell"))[1]


async def test_new_guests_from_one_network_share_one_limit_of_tables(limited, clock):
    room = limited(tables_per_address=2)
    first, second, third = [
        await room.visit("eve", key=False, address=f"2001:db8::{number}") for number in range(3)
    ]
    await do(first, "/new duel")
    await do(second, "/practice duel")
    for line in ("/new duel", "/practice duel"):
        assert "has made 2 tables in 30 days" in await refusal(third, line)
    await do(await room.visit("ann", address=ELSEWHERE), "/new duel")
    assert len(await room.lobby.store.summaries()) == 3
    clock.now += 31 * DAY
    await do(third, "/new duel")


async def test_a_table_that_was_refused_deleted_or_replaced_does_not_count(limited):
    ann = await limited(tables_per_address=2).visit("ann")
    for _ in range(3):
        await refusal(ann, "/new parlour hand_size=99")
        await do(ann, "/new duel", "/delete !")
    await do(ann, *["/practice duel"] * 3)
    assert len((await do(ann, "/tables")).data["tables"]) == 1


@pytest.mark.parametrize("limit", ["tables", "tables_per_person", "tables_per_address"])
async def test_asking_all_at_once_gets_no_more_tables(limited, limit):
    room = limited(**{limit: 2})
    visits = [await room.visit("eve") for _ in range(8)]
    replies = await asyncio.gather(*(visit.send("/new duel") for visit in visits))
    assert sum(reply.ok for reply in replies) == len(await room.lobby.store.summaries()) == 2


async def test_no_practice_makes_way_for_a_table_that_is_then_refused(limited):
    room = limited(tables=1)
    guest = await room.visit("cy", key=False)
    await do(guest, "/practice duel")
    room.lobby.put_away(guest.table)
    await refusal(await room.visit("ann"), "/new parlour hand_size=99")
    assert len(await room.lobby.store.summaries()) == 1


@pytest.mark.parametrize(
    "line", ["Howdy", "/me spits", "/whisper ann Psst", "/note Hm", "/as Doc Hi", "/scene Dusk"]
)
async def test_talk_runs_out_but_loses_nothing_and_stops_no_play(limited, clock, line):
    dee, ann = await limited(talk_per_week=2000).table("parlour", "dee", "ann")
    before = await log(dee)
    accepted, why = await until_refused(dee, line)
    assert "limit of 2,000 bytes of talk a week" in why
    assert len(await log(dee)) == len(before) + accepted > len(before)
    await do(ann, f"/play {(await hand(ann))[0]}")
    clock.now += DAY
    await do(dee, line)


async def test_talk_is_counted_over_every_table_and_guest_of_one_address_alone(limited):
    room = limited(talk_per_week=2000)
    dee, _ = await room.table("parlour", "dee", "ann")
    await do(dee, "x" * 1000)
    guest, far = await room.visit("cy", key=False), await room.visit("bo", address=ELSEWHERE)
    await do(guest, "/new duel")
    assert "bytes of talk" in await refusal(guest, "Howdy")
    await do(far, f"/join {dee.table.record.code}", "Howdy")


@pytest.mark.parametrize(
    "lines", [("/nick Al", "/nick Di"), ("/set pot 1", "/undo"), ("/x", "/resume"), ("/theme",)]
)
async def test_no_other_command_fills_the_store_either(limited, lines):
    dee, _ = await limited(play_per_week=10_000).table("parlour", "dee", "ann")
    accepted, why = await until_refused(dee, *lines)
    assert accepted and "limit of 10,000 bytes of play a week" in why


async def test_a_move_over_the_quota_changes_nothing_and_is_accepted_later(limited, clock):
    _, ann = await limited(play_per_week=10_000).table("parlour", "dee", "ann")
    await use_up_play(ann)
    before, move = (await look(ann), await log(ann)), f"/play {(await hand(ann))[0]}"
    assert "bytes of play" in await refusal(ann, move)
    assert (await look(ann), await log(ann)) == before
    clock.now += DAY
    await do(ann, move)


async def test_the_x_card_retracting_reading_and_deleting_need_no_quota(limited):
    dee, _ = await limited(play_per_week=10_000, talk_per_week=1).table("parlour", "dee", "ann")
    await do(dee, "Regrettable")
    await use_up_play(dee)
    await do(dee, "/retract", "/x", "/history", "/look")
    assert "X-card is up" in (await log(dee))[-1]
    await do(dee, "/delete !")


async def test_over_the_quota_rules_cannot_be_tried_on_hidden_cards_unannounced(limited):
    dee, _ = await limited(play_per_week=10_000).table("parlour", "dee", "ann")
    await use_up_play(dee)
    rule = "rule probe when pot = 0\n  set pot = {}\n"
    for value in ("1", "first(first(players).tucked).value"):
        assert "bytes of play" in plain((await upload(dee, rule.format(value))).text)


async def test_a_bot_waits_for_the_quota_of_whoever_runs_its_table(limited, clock, monkeypatch):
    monkeypatch.setattr(bot_runner, "_SECONDS_TO_RETRY", 0.001)
    room = limited(play_per_week=10_000, bot_pace=0)
    ann, far = await room.visit("ann"), await room.visit("bo", address=ELSEWHERE)
    await do(ann, "/new parlour", "/bot", "/start", "/x")
    await do(far, f"/join {ann.table.record.code} spectator")
    await use_up_play(ann)
    pay, asked = ann.pay_for, []
    monkeypatch.setattr(ann, "pay_for", lambda entries: (asked.append(entries), pay(entries)))
    await do(far, "/resume")
    await until(lambda: len(asked) > 2)
    assert "X-card is down" in (await log(far))[-1]
    clock.now += DAY
    await until(lambda: ann.table.recent[-1].kind == "game")


def test_an_address_is_forgotten_once_it_owes_nothing(clock):
    meter = Meter(1)
    for number in range(100):
        meter.charge(5, f"192.0.2.{number}")
        clock.now += 1
    assert len(meter._clear_at) <= 6
