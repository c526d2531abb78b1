import asyncio
from types import SimpleNamespace

from dirtyaces_server.access.idle import IdleTimer

# Quicker than Limits allows.
INSTANT = SimpleNamespace(login_seconds=0)


async def test_a_timer_expires_once_however_often_it_is_started_and_not_once_stopped():
    idle, served = [], []
    running, stopped = IdleTimer(INSTANT, idle.append), IdleTimer(INSTANT, served.append)
    for timer in (running, running, stopped):
        timer.start()
    stopped.stop()
    await asyncio.sleep(0.001)
    assert (idle, served) == (["No session was started within 0 seconds."], [])
