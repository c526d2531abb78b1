"""What outlives the process. This is a door, and the code behind it is in sqlite.py."""

from dirtyaces_tui.table.store.log_rows import dumped
from dirtyaces_tui.table.store.records import StoreError
from dirtyaces_tui.table.store.sqlite import Commit, Store, StoredTable, copy_of

__all__ = ["Commit", "Store", "StoreError", "StoredTable", "copy_of", "dumped"]
