"""A thousand logins and logouts, which should leave nothing behind."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.findings import Bench, Finding
from tests.support.measuring.measured_server import Real
from tests.support.measuring.prepared_tables import Prepared, prepare
from tests.support.measuring.timed_screens import settle

# Growth within this share is the allocator's, and not a leak.
FLAT = 1.05
AT_ONCE = 2
_QUIT = b"\x11"


async def memory(bench: Bench) -> AsyncIterator[Finding]:
    [table] = await prepare(bench.folder, ["dirty_aces"], 0)
    total = bench.samples(1000, 200)
    with Real(bench.folder, bench.profile) as server:
        early = await _come_and_go(server, table, 100)
        server.inside()
        late = await _come_and_go(server, table, total - 100)
        apps = await server.apps_left()
    yield Finding(
        f"Memory after {total:,} logins, beside 100",
        f"{late:.1f} MB",
        f"{early:.1f} MB",
        late / early,
        f"≤ {FLAT}×",
        late <= FLAT * early,
    )
    yield Finding("Apps left alive", f"{apps}", target="0", holds=not apps)


async def _come_and_go(server: Real, table: Prepared, count: int) -> float:
    async def visits(seat: int) -> None:
        for turn in range(count // AT_ONCE):
            screen = await server.log_in(table, seat)
            # Half say goodbye, and half are cut off.
            if turn % 2:
                screen.send(_QUIT)
                await screen.ends()
            server.log_out(screen)

    await asyncio.gather(*map(visits, range(AT_ONCE)))
    await settle([], server.work_done)
    return server.megabytes()
