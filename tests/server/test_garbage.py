import gc
import weakref

import pytest

from dirtyaces_server import garbage
from tests.support.demo_app import until


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    collector = garbage.Collector(count_present=lambda: 2)
    collector.start()
    gc.disable()
    yield collector
    gc.enable()
    collector.stop()


async def test_a_departure_is_collected_in_a_quiet_moment(collector, monkeypatch):
    monkeypatch.setattr(garbage, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(garbage, "QUIET", 100)
    dead = weakref.ref(Cycle())
    collector.note_departure()
    assert dead()
    await until(lambda: dead() is None)


async def test_many_departures_are_collected_however_busy_the_server(collector):
    dead = weakref.ref(Cycle())
    for _ in range(garbage.FEWEST_FORCED):
        assert dead()
        collector.note_departure()
    assert dead() is None


def test_a_crowded_server_is_not_stopped_for_a_few_departures():
    assert not garbage.is_worth_collecting(departed=30, present=200, quiet=True)
    assert not garbage.is_worth_collecting(departed=199, present=200, quiet=False)
    assert garbage.is_worth_collecting(departed=200, present=200, quiet=False)


def test_stopping_undoes_the_tuning():
    usual = gc.get_threshold()
    collector = garbage.Collector(count_present=lambda: 0)
    collector.start()
    assert gc.get_threshold() != usual
    collector.stop()
    assert (gc.get_threshold(), gc.get_freeze_count()) == (usual, 0)


async def test_connections_that_never_logged_in_are_collected_too(monkeypatch):
    collections = []
    monkeypatch.setattr(garbage.gc, "collect", lambda: collections.append(True))
    collector = garbage.Collector(lambda: 200)
    for _ in range(2 * garbage.CONNECTIONS_FORCED + 1):
        collector.note_disconnection()
    assert len(collections) == 2
