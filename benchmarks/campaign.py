"""The same table with a story of the usual length, and with one ten times as long."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import ExitStack

from benchmarks.findings import Bench, Finding, within
from benchmarks.one_table import play
from tests.support.measuring.measured_server import Real
from tests.support.measuring.prepared_tables import check_played, prepare
from tests.support.measuring.timed_screens import press

USUAL, LONG = 10_000, 100_000
_PAGE_UP = b"\x1b[5~"


async def campaign(bench: Bench) -> AsyncIterator[Finding]:
    count = bench.samples(50, 20)
    benches = {size: bench._replace(folder=bench.folder / str(size)) for size in (USUAL, LONG)}
    tables = {
        size: (await prepare(each.folder, ["dirty_aces"], count, size))[0]
        for size, each in benches.items()
    }
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        servers = {
            size: stack.enter_context(Real(each.folder, each.profile))
            for size, each in benches.items()
        }
        seated = {size: await servers[size].seat_everyone(tables[size]) for size in servers}
        for turn in range(count):
            for size, server in servers.items():
                response, _ = await play(server, seated[size], tables[size].moves[turn])
                seconds["a move", size].append(response.seconds)
        # Far enough back that pages come from the disk.
        for _ in range(count):
            for size, server in servers.items():
                response = await press(_PAGE_UP, seated[size][0], seated[size], server.work_done)
                seconds["a scroll", size].append(response.seconds)
        for _ in range(count // 3):
            for size, server in servers.items():
                seconds["a login", size].append(await server.time_login(tables[size], -1))
    for size, table in tables.items():
        await check_played(benches[size].folder, table)
    for what in ("a move", "a login", "a scroll"):
        title = f"{LONG:,} entries beside {USUAL:,}: {what}"
        yield within(title, seconds[what, LONG], seconds[what, USUAL], 1.2)
