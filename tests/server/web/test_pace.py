"""A browser that sends too fast is slowed, whatever it sends, and loses nothing."""

import asyncio
import gc
import json
import weakref

import aiohttp
import pytest

from dirtyaces_server import app
from dirtyaces_server.web import connection
from dirtyaces_tui.rates import Meter
from tests.support.pages import enter
from tests.support.ssh import PATIENCE


@pytest.fixture
async def socket(tmp_path, monkeypatch):
    """Every charge is met with a wait, and noted in its `charged`."""
    charged = {"connection": [], "session": []}
    for module, amounts in charged.items():

        class Strict(Meter):
            def charge(self, amount=1, amounts=amounts):
                amounts.append(amount)
                return 0.001

        monkeypatch.setattr(f"dirtyaces_server.web.{module}.Meter", Strict)
    monkeypatch.setattr(app, "_load_games", lambda lobby, collector: asyncio.sleep(0))
    async with app.running(app.Options(data=tmp_path, port=0, web=0)) as (_, lobby):
        url = lobby.config.web_url
        headers = {"Origin": url, "Cookie": (await asyncio.to_thread(enter, url))[0]}
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession(headers=headers) as session,
            session.ws_connect(f"{url}/socket", autoping=False) as socket,
        ):
            socket.charged = charged
            yield socket


async def test_pings_are_answered_and_count_as_presses(socket):
    for number in range(5):
        await socket.ping(b"%d" % number)
        assert (await socket.receive())[:2] == (aiohttp.WSMsgType.PONG, b"%d" % number)
    assert len(socket.charged["session"]) == 5


async def test_bytes_count_before_they_make_a_message_and_all_arrive(socket):
    before, hello = sum(socket.charged["connection"]), json.dumps(["arrive", "", "", "x" * 400_000])
    await socket.send_str(hello)
    assert "limits" in await socket.receive_json()
    framing = 14
    assert sum(socket.charged["connection"]) - before == len(hello) + framing


@pytest.mark.parametrize("frame", [b"\x89\x80\0\0\0\0", b'\x81\x92\0\0\0\0["later","","",""]'])
async def test_a_browser_that_is_cut_off_costs_no_more_work_or_memory(socket, monkeypatch, frame):
    monkeypatch.setattr(connection, "PARTING_SECONDS", 0)
    await socket.send_json(["arrive", "", "", ""])
    await socket.receive_json()
    transport = socket._writer.transport
    everyone = [each for each in gc.get_objects() if type(each) is connection.Connection]
    kept = [weakref.ref(each) for each in everyone if each in each._everyone]
    del everyone
    transport.write(2000 * frame)
    async with asyncio.timeout(PATIENCE):
        while len(socket.charged["session"]) < 3:
            await asyncio.sleep(0.01)
        transport.abort()
        while any(each() for each in kept):
            await asyncio.sleep(0.05)
            gc.collect()
    assert kept and len(socket.charged["session"]) < 2000
