"""The open store: transactions on one thread, and erasing that leaves no byte behind.

A row that SQLite has deleted can live on in four places, and erasing clears each:

- its own cell and pages, which `secure_delete` zeroes;
- the write-ahead log, which is emptied;
- the unused middle of a page whose cells were once rearranged, which is zeroed here;
- the copy that a migration set aside, which is removed.

Erasing is done in short steps, so that other tables' moves pass between them. What a crash leaves
undone is finished at the next start.
"""

from __future__ import annotations

import asyncio
import logging
import os
import sqlite3
import struct
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from dirtyaces_tui.table.store import disk, schema
from dirtyaces_tui.table.store.records import StoreError

logger = logging.getLogger(__name__)
Result = TypeVar("Result")
_ROWS_A_STEP = 256
_BYTES_A_STEP = 2 * 2**20
_RETRY_SECONDS = 2.0
# By a b-tree page's first byte: https://sqlite.org/fileformat.html#b_tree_pages
# Any other page starts with zeros or a page number, so with 0 or 1 in a file of under 2**25 pages.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_MOST_PAGES = 2**25
_GONE = "The server's data folder was removed or replaced, so nothing was changed. Tell its host."


class Database:
    def __init__(self, path: Path | None) -> None:
        """With no path it lives in memory. Raises StoreError."""
        if path is None:
            memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self.connection, self._files = schema.prepared(memory), None
        else:
            self.connection = schema.open_file(path)
            self._files = _Files(path, self.connection)
        self._thread = ThreadPoolExecutor(1, "store")
        self._is_uncleared = False
        self._retry: asyncio.Task[None] | None = None
        with suppress(*disk.FAILURES):
            for _ in self._clearing_steps(self._half_deleted_tables()):
                pass
        # The tables whose own row is gone, and whose other rows are yet to go.
        self.deleted: set[str] = set()

    async def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        await self.run(self.connection.close)
        if self._files:
            self._files.close()
        self._thread.shutdown()

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Only on the store's thread."""
        return self.connection.execute(statement, values).fetchall()

    async def run(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except disk.FAILURES as error:
            logger.error("The store failed: %s", disk.cause_of(error))
            cause = disk.NO_ROOM if disk.lacks_room(error) else "storage failed"
            raise StoreError(f"The server's {cause}, so nothing was changed.") from error

    async def write(self, work: Callable[[], object]) -> None:
        """All of it is stored, or none."""
        await self.run(lambda: self._with_room(partial(self._transaction, work), erases=False))

    async def erase(self, work: Callable[[], object]) -> None:
        """A write that takes words back. `clear` must follow."""
        await self.run(lambda: self._erasing_transaction(work))

    async def delete_table(self, table: str) -> None:
        """Its own row goes first, so that it is whole or gone. `clear` takes its other rows."""

        def delete_row() -> None:
            self.execute("PRAGMA foreign_keys = OFF")
            try:
                self._erasing_transaction(
                    lambda: self.execute("DELETE FROM tables WHERE id = ?", table)
                )
                self.deleted.add(table)
            finally:
                self.execute("PRAGMA foreign_keys = ON")

        await self.run(delete_row)

    def drop_unused_texts(self) -> None:
        self.execute(
            "DELETE FROM rule_texts WHERE digest NOT IN "
            "(SELECT digest FROM uses UNION SELECT digest FROM past_files)"
        )

    async def clear(self, table: str = "") -> None:
        """Clears what was erased, at a table if one is named. What fails is tried again later."""
        if not await self._try_to_clear(self.deleted & {table}):
            self._is_uncleared = True
            if not self._retry or self._retry.done():
                self._retry = asyncio.create_task(self._clear_later())

    async def _try_to_clear(self, deleted: set[str]) -> bool:
        steps = self._clearing_steps(deleted)
        try:
            while await self.run(lambda: next(steps, False)):
                pass
        except StoreError:
            return False
        self.deleted -= deleted
        return True

    async def _clear_later(self) -> None:
        while self._is_uncleared:
            await asyncio.sleep(_RETRY_SECONDS)
            self._is_uncleared = False
            if not await self._try_to_clear(set(self.deleted)):
                self._is_uncleared = True

    # On the store's thread

    def _transaction(self, work: Callable[[], object]) -> None:
        with self.connection:
            self.execute("BEGIN IMMEDIATE")
            work()
            if self._files:
                self._files.check_in_place()

    def _erasing_transaction(self, work: Callable[[], object]) -> None:
        if self._files:
            self._files.check_in_place()
            self._files.remove_older_formats()
        self._with_room(partial(self._transaction, work), erases=True)

    def _with_room(self, work: Callable[[], object], *, erases: bool) -> None:
        """On a full disk, empties the log and tries again. Only erasing may use the reserve."""
        try:
            work()
        except sqlite3.Error as error:
            if not (self._files and disk.lacks_room(error)):
                raise
            if erases:
                self._files.reserve.release()
            with suppress(BlockingIOError):
                self._files.empty_log()
            work()

    def _clearing_steps(self, deleted: set[str]) -> Iterator[bool]:
        for table in deleted:
            for name, key in self._parts_of_a_table():
                yield from self._deleting_steps(table, name, key)
            self._with_room(partial(self._transaction, self.drop_unused_texts), erases=True)
        if files := self._files:
            start = 0
            while start < files.size():
                # At every step, or the log could later put back a page as it was.
                self._with_room(files.empty_log, erases=True)
                files.zero_unused(start, _BYTES_A_STEP)
                start += _BYTES_A_STEP
                yield True
            files.reserve.fill()

    def _deleting_steps(self, table: str, name: str, key: str) -> Iterator[bool]:
        some = f"SELECT {key} FROM {name} WHERE table_id = ? LIMIT ?"
        rows = _ROWS_A_STEP
        while self.execute(some, table, 1):
            delete = partial(
                self.execute, f"DELETE FROM {name} WHERE ({key}) IN ({some})", table, rows
            )
            try:
                self._with_room(partial(self._transaction, delete), erases=True)
            except sqlite3.Error as error:
                # Zeroed pages pass through the log, so fewer rows need less room.
                rows //= 2
                if not (rows and disk.lacks_room(error)):
                    raise
            yield True

    def _parts_of_a_table(self) -> list[tuple[str, str]]:
        """Each SQL table whose rows belong to a card table, with the columns that name a row."""
        return self.execute(
            "SELECT part.name, coalesce((SELECT group_concat(name) FROM "
            "pragma_table_info(part.name) WHERE pk), 'rowid') FROM sqlite_master AS part "
            "WHERE type = 'table' AND 'table_id' IN (SELECT name FROM pragma_table_info(part.name))"
        )

    def _half_deleted_tables(self) -> set[str]:
        return {
            table
            for name, _ in self._parts_of_a_table()
            for (table,) in self.execute(
                f"SELECT DISTINCT table_id FROM {name} EXCEPT SELECT id FROM tables"
            )
        }


class _Files:
    """The file behind a connection, and those beside it."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._connection = path, connection
        self.reserve = disk.Reserve(path)
        # Open for as long as the connection, since closing it would drop SQLite's own locks.
        self._descriptor = os.open(path, os.O_RDWR)
        self._opened = {each: each.stat() for each in (path, Path(f"{path}-wal"))}
        (self._page_size,) = connection.execute("PRAGMA page_size").fetchone()

    def close(self) -> None:
        os.close(self._descriptor)

    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def check_in_place(self) -> None:
        """SQLite goes on writing to files that no later start would find."""
        with suppress(OSError):
            if all(os.path.samestat(path.stat(), was) for path, was in self._opened.items()):
                return
        logger.error("%s or its -wal was removed or replaced. Restart the server.", self._path)
        raise StoreError(_GONE)

    def remove_older_formats(self) -> None:
        for copy in self._path.parent.glob(f"{self._path.name}.format-*"):
            copy.unlink()
            logger.info("%s is removed, since it may hold what is being erased.", copy)

    def empty_log(self) -> None:
        """Does not wait for a reader, since every table would wait with it."""
        execute = self._connection.execute
        (patience,) = execute("PRAGMA busy_timeout").fetchone()
        execute("PRAGMA busy_timeout = 0")
        try:
            is_busy, _, _ = execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            execute(f"PRAGMA busy_timeout = {patience}")
        if is_busy:
            raise BlockingIOError("erasing waits for a backup, or another reader, to finish")

    def zero_unused(self, start: int, length: int) -> None:
        """Zeroes what lies between each page's cell pointers and its cells. Empty the log first."""
        if self.size() >= _MOST_PAGES * self._page_size:
            return
        pages, has_written = os.pread(self._descriptor, length, start), False
        for page in range(0, len(pages), self._page_size):
            if header := _HEADER_BYTES.get(pages[page]):
                cells, first_cell = struct.unpack_from(">HH", pages, page + 3)
                gap = page + header + 2 * cells
                unused = pages[gap : page + min(first_cell or self._page_size, self._page_size)]
                if unused != (zeros := bytes(len(unused))):
                    os.pwrite(self._descriptor, zeros, start + gap)
                    has_written = True
        if has_written:
            # SQLite would write its cached copies of those pages back.
            self._connection.execute("PRAGMA shrink_memory")
            os.fsync(self._descriptor)
