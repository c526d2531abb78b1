"""Whether there is room for another connection. Those still logging in count too."""

from collections import Counter

from dirtyaces_server.limits import Limits
from dirtyaces_tui.table.addresses import network_of


class Admission:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: Counter[str] = Counter()

    def refusal(self, address: str) -> str | None:
        if self._held[network_of(address)] >= self._limits.connections_per_address:
            return "Too many connections from your address. Close one and try again."
        if self._held.total() >= self._limits.connections:
            return "This server is full. Try again later."
        return None

    def enter(self, address: str) -> None:
        self._held[network_of(address)] += 1

    def leave(self, address: str) -> None:
        self._held -= Counter([network_of(address)])
