import asyncio
from unittest.mock import Mock

from dirtyaces_server.client import screen_pace
from dirtyaces_server.client.streams import Input
from dirtyaces_server.limits import Limits


def pace_of(data):
    input = Input(Mock())
    input.add(data)
    input.end(complete=True)
    return screen_pace.ScreenPace(input, Limits())


async def test_keys_are_handed_over_a_few_at_a_time_and_never_cut_in_two():
    pace, pieces = pace_of(b"a\x1b[1;5A" * 100), []
    while piece := await pace.read():
        pieces.append(piece)
    assert b"".join(pieces) == b"a\x1b[1;5A" * 100
    assert len(pieces) > 5 and all(piece.startswith(b"\x1b") for piece in pieces[1:])


async def test_a_screen_that_has_taken_more_than_its_share_waits(monkeypatch):
    processor = Mock(return_value=0.0)
    monkeypatch.setattr(screen_pace, "time", Mock(thread_time=processor))
    pace = pace_of(b"a" * 1000)
    await pace.read()
    await pace.read()
    processor.return_value = 1000.0
    reading = asyncio.create_task(pace.read())
    await asyncio.sleep(0.02)
    assert not reading.done()
    reading.cancel()


async def test_a_storm_of_sizes_is_drawn_once():
    pace, drawn = pace_of(b""), asyncio.Queue()
    for number in range(1000):
        pace.resize_soon(lambda number=number: drawn.put_nowait(number))
    await drawn.get()
    assert drawn.empty()
