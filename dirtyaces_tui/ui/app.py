"""One person's screen."""

from dirtyaces_tui.table.visit import Visit
from dirtyaces_tui.ui.remote.app import RemoteApp
from dirtyaces_tui.ui.remote.terminal import Terminal


class TableApp(RemoteApp):
    def __init__(self, visit: Visit, terminal: Terminal | None = None) -> None:
        super().__init__(terminal)
        self.visit = visit
