"""Badly behaved clients of a test's own server on loopback, in a process of their own."""

import asyncio
import multiprocessing
import re
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from tests.support.hostile.browsers import Browsers
from tests.support.hostile.ssh_clients import SshClients
from tests.support.ssh import PATIENCE

# Without the second, the noisy tables would fall silent after ten minutes.
SERVER_FLAGS = ("--web=0", "--limit=talk_per_week=2000000000")
KINDS = (*SshClients.KINDS, *Browsers.KINDS)
LONGEST_SECONDS = 1900


def megabytes_held(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


@contextmanager
def hostile_clients(server, game, kinds=KINDS):
    """They are all at work on entry. On exit, the Counter holds how often each has struck."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(server.port, server.url, game, kinds, theirs))
    process.start()
    theirs.close()
    counts = Counter()
    try:
        assert ours.poll(3 * PATIENCE) and ours.recv() == "begun"
        yield counts
        ours.send("stop")
        assert ours.poll(PATIENCE)
        counts.update(ours.recv())
    finally:
        process.kill()
        process.join()
        ours.close()


def _run(port, url, game, kinds, pipe):
    crowds = SshClients(port, game), Browsers(url, game)
    clients = {kind: getattr(crowd, kind) for crowd in crowds for kind in crowd.KINDS}
    asyncio.run(_count_strikes({kind: clients[kind]() for kind in kinds}, pipe))


async def _count_strikes(clients, pipe):
    """Each client yields how often it has just struck. If one fails, so does the whole run."""
    counts = Counter()

    async def follow(kind):
        async for strikes in clients[kind]:
            counts[kind] += strikes

    async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as group:
        for kind in clients:
            group.create_task(follow(kind))
        while len(counts) < len(clients):
            await asyncio.sleep(0.02)
        pipe.send("begun")
        await asyncio.to_thread(pipe.recv)
        pipe.send(counts)
