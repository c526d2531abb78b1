"""The real server, which alone knows everything that might hold on to a closed screen."""

import sys

import pytest

from tests.support.measuring.measured_server import Real
from tests.support.measuring.prepared_tables import prepare

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


async def test_the_server_frees_every_app_by_itself(tmp_path):
    [table] = await prepare(tmp_path, ["dirty_aces"], 0)
    with Real(tmp_path) as server:
        polite, cut_off = await server.log_in(table, 0), await server.log_in(table, 1)
        assert server.inside().apps == 2
        polite.send(b"\x11")
        await polite.ends()
        cut_off.close()
        assert await server.apps_left() == 0
