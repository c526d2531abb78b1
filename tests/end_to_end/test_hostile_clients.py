"""Nobody spoils another's table. benchmarks/endurance.py does this for longer, with a clock."""

import sys
from random import Random

import pytest

from tests.support import killing
from tests.support.hostile.mob import KINDS, SERVER_FLAGS, hostile_clients, megabytes_held

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def test_a_table_plays_on_beside_floods_frozen_clients_and_half_open_logins(launch_server):
    server = launch_server(*SERVER_FLAGS)
    code, clients = server.table("dirty_aces", "dee", "ann", "bo")
    start = killing.stored(server, code)
    moves = killing.plan(killing.program_of("dirty_aces"), start, Random(1), 30)
    before = megabytes_held(server)
    with hostile_clients(server, "dirty_aces") as struck:
        for move in moves:
            clients[move.seat].do(move.command)
        assert server.json("ann", login=code).look()["you"] == "ann"
        assert megabytes_held(server) < before + 100
    assert set(struck) == set(KINDS)
    assert killing.stored(server, code) == moves[-1].after
    assert "crashed" not in server.log
