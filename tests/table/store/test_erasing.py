"""What is erased is in no byte of the data folder, or of a later backup."""

import asyncio
import gzip
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from attrs import evolve

from dirtyaces_tui.engine.public.phrases import words
from dirtyaces_tui.table.log import Entry
from dirtyaces_tui.table.store import Commit, Store, database, schema
from dirtyaces_tui.table.store.records import NotebookEntry
from tests.support.tables import PATIENCE, do, library_with_test_rules, log, refusal, until
from tests.table.stored.make import HERE


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / schema.FILE_NAME


@pytest.fixture
def reopen(open_room, path):
    return lambda: open_room(path, library=library_with_test_rules())


def traces(path):
    """The marked words that are anywhere in the store's folder."""
    everything = b"".join(each.read_bytes() for each in path.parent.iterdir())
    return {each.decode() for each in re.findall(rb"quince\d{4}", everything)}


@pytest.mark.parametrize("repeats", [1, 700])
@pytest.mark.parametrize("said", ["", "/whisper dee "])
@pytest.mark.parametrize("erasure", ["/retract", "/amend Pears", "/delete !"])
async def test_erased_words_are_nowhere(reopen, path, erasure, said, repeats):
    dee, ann = await reopen().table("parlour", "dee", "ann")
    await do(ann, said + "quince0001 " * repeats)
    assert traces(path)
    await do(dee if "delete" in erasure else ann, erasure)
    assert not traces(path)


async def test_no_copy_is_left_where_rows_were_moved_between_pages(reopen, path, monkeypatch):
    monkeypatch.setattr(database, "_BYTES_A_STEP", 2**17)
    room, chance = reopen(), random.Random(1)
    tables = [(await room.table("duel", "ann", "bo"))[0].table for _ in range(3)]
    said = []
    for batch in range(60):
        async with (table := chance.choice(tables)).changing() as change:
            for number in range(batch * 20, batch * 20 + 20):
                change.add("say", words(f"quince{number:04} " * chance.randint(1, 30)))
        said += [(table, entry) for entry in change.entries]
    erased = chance.sample(said, 600)
    for table in tables:
        async with table.changing() as change:
            own = (entry for where, entry in erased if where is table)
            change.revised += [Entry(each.number, 0, "retracted", ()) for each in own]
            change.add("retraction", words("Taken back."))
    kept = {entry.public[0].text[:10] for table, entry in said if (table, entry) not in erased}
    assert traces(path) == kept
    with closing(schema.read_only(path)) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


async def test_a_deleted_table_leaves_no_row_and_others_keep_theirs(reopen, path):
    room = reopen()
    dee, ann = await room.table("parlour", "dee", "ann")
    other, _ = await room.table("duel", "cy", "bo")
    await do(other, "quince0002")
    await do(ann, "/proclaim quince0001", "/bet")
    id = dee.table.record.id
    await do(dee, "/delete !")
    assert traces(path) == {"quince0002"} and id.encode() not in path.read_bytes()
    await do(other, "/rock")


async def test_a_deletion_that_a_crash_cut_short_is_finished_at_the_start(reopen, path):
    room = reopen()
    await do((await room.table("parlour", "dee", "ann"))[1], "quince0001")
    await room.close()
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("DELETE FROM tables")
    assert traces(path)
    reopen()
    assert not traces(path)


async def test_erasing_does_not_wait_for_a_backup_and_ends_after_it(reopen, path, monkeypatch):
    monkeypatch.setattr(database, "_RETRY_SECONDS", 0.01)
    _, ann = await reopen().table("parlour", "dee", "ann")
    await do(ann, "quince0001")
    with closing(schema.read_only(path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM log").fetchall()
        await do(ann, "/retract", "/bet")
        assert traces(path)
    await until(lambda: not traces(path))


def format_1_with_a_deleted_line(path):
    path.write_bytes(gzip.decompress((HERE / "format-1.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.execute("PRAGMA secure_delete = FAST")
        store.execute("INSERT INTO bans VALUES (?)", ("quince0001 " * 50_000,))
        store.execute("DELETE FROM bans")
    assert traces(path)


async def test_what_format_1_had_erased_is_gone_from_backups_and_after_migrating(path, tmp_path):
    format_1_with_a_deleted_line(path)
    schema.copy_file(path, tmp_path / "copy")
    assert b"quince" not in (tmp_path / "copy").read_bytes()
    with_copy = Store(path)
    assert not traces(path) and len([*path.parent.glob("*.format-1")]) == 1
    await with_copy.close()


async def test_the_copy_of_an_older_format_is_kept_until_the_first_erasure(reopen, path):
    format_1_with_a_deleted_line(path)
    dee, ann = await reopen().table("parlour", "dee", "ann")
    await do(ann, "Hello", "/bet")
    await do(dee, "/undo")
    assert [*path.parent.glob("*.format-1")]
    await do(ann, "/retract")
    assert not [*path.parent.glob("*.format-1")]


def replace_folder(path):
    shutil.copytree(path.parent.rename(path.parent.with_name("old")), path.parent)


@pytest.mark.parametrize(
    "loss",
    [
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.unlink(),
        lambda path: path.with_name(f"{path.name}-wal").unlink(),
        replace_folder,
    ],
)
async def test_nothing_is_acknowledged_once_the_files_are_gone(reopen, path, loss):
    dee, ann = await reopen().table("parlour", "dee", "ann")
    before = await log(ann)
    loss(path)
    for visit, line in ((ann, "/bet"), (ann, "Hello"), (dee, "/delete !"), (ann, "/nick Anne")):
        assert "removed or replaced" in await refusal(visit, line)
    assert await log(ann) == before


async def test_commits_reach_the_disk_itself_on_macos(path):
    store = Store(path)
    assert await store._query("PRAGMA fullfsync") == [(1,)]
    await store.close()


@pytest.mark.parametrize(
    ("becomes", "left"),
    [
        (None, set()),
        ({"text": "Pears"}, {"quince0001"}),
        ({"name": "Pears"}, {"quince0002"}),
        ({"is_pinned": True}, {"quince0001", "quince0002"}),
    ],
)
async def test_a_notebook_entry_leaves_no_old_words(reopen, path, becomes, left):
    table = (await reopen().table("duel", "ann", "bo"))[0].table
    (older := path.with_name(f"{path.name}.format-1")).touch()
    entry = NotebookEntry("1", "SHA256:ann", "ann", "quince0001", "quince0002 " * 700, 0, "", 2)
    await table.store.commit(Commit(table.record, "Duel", written=[entry]))
    change = {"written": [evolve(entry, **becomes)]} if becomes else {"erased": [entry.id]}
    if await table.store.commit(Commit(table.record, "Duel", **change)):
        await table.store.clear_erased(table.record.id)
    assert (traces(path), older.exists()) == (left, len(left) == 2)


async def test_a_full_disk_is_met_with_the_reserve_only_to_erase(reopen, path, monkeypatch):
    room = reopen()
    dee, ann = await room.table("parlour", "dee", "ann")
    await do(ann, "quince0001")
    reserve, transaction = path.with_name(f"{path.name}.reserve"), database.Database._transaction

    def on_a_full_disk(self, work):
        if reserve.exists():
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_WRITE"
            raise error
        transaction(self, work)

    monkeypatch.setattr(database.Database, "_transaction", on_a_full_disk)
    assert "disk is full" in await refusal(ann, "/bet")
    await do(ann, "/x")
    assert "paused" in (await refusal(ann, "/bet")).lower()
    await do(dee, "/delete !")
    assert not traces(path) and reserve.stat().st_size


def test_a_start_with_no_room_at_all_names_the_cause(path):
    start = (
        "import sys, pathlib, dirtyaces_tui.table.store as s; s.Store(pathlib.Path(sys.argv[1]))"
    )
    limited = ["bash", "-c", 'ulimit -f 0 && exec "$@"', "bash", sys.executable, "-c", start, path]
    assert "disk is full" in subprocess.run(limited, capture_output=True, text=True).stderr


async def test_the_x_card_and_other_tables_do_not_wait_for_an_erasure(reopen, monkeypatch):
    room = reopen()
    dee, ann = await room.table("parlour", "dee", "ann")
    other, _ = await room.table("duel", "cy", "bo")
    begun, released = asyncio.Event(), asyncio.Event()

    async def slowly(table):
        begun.set()
        await released.wait()

    monkeypatch.setattr(room.lobby.store, "clear_erased", slowly)
    retracting = asyncio.create_task(do(ann, "Hello", "/retract"))
    try:
        async with asyncio.timeout(PATIENCE):
            await begun.wait()
            await do(dee, "/x")
            await do(other, "/rock")
    finally:
        released.set()
        await retracting


async def test_an_x_card_does_not_bring_back_a_table_that_is_being_deleted(reopen):
    room = reopen()
    table = (await room.table("parlour", "dee", "ann"))[0].table
    await asyncio.gather(room.lobby.delete(table.record.id), table.set_paused(True, "X", None))
    assert await room.lobby.store.summaries() == []


async def test_a_damaged_log_loses_only_what_came_after_the_damage(
    reopen, open_room, path, tmp_path
):
    _, ann = await reopen().table("parlour", "dee", "ann")
    await do(ann, "Kept")
    before, sound = await log(ann), path.with_name(f"{path.name}-wal").stat().st_size
    await do(ann, "Lost", "Lost too")
    crashed = shutil.copytree(path.parent, tmp_path / "crashed")
    with (crashed / f"{path.name}-wal").open("r+b") as wal:
        wal.seek(sound + 100)
        wal.write(b"damage")
    again = await open_room(crashed / path.name).visit("ann", login=ann.table.record.code)
    assert await log(again) == before


@pytest.mark.parametrize(
    "spoil",
    [
        *(lambda wal, size=size: wal[:size] for size in (0, 20, 32, 33, 56, 4000)),
        *(lambda wal, at=at: wal[:at] + b"oops" + wal[at + 4 :] for at in range(0, 32, 4)),
    ],
)
async def test_a_crash_as_the_log_begins_loses_nothing_older(
    reopen, open_room, path, tmp_path, spoil
):
    room = reopen()
    _, ann = await room.table("parlour", "dee", "ann")
    await do(ann, "Kept")
    before, code = await log(ann), ann.table.record.code
    await room.lobby.store.clear_erased(ann.table.record.id)
    await do(ann, "Lost")
    crashed = shutil.copytree(path.parent, tmp_path / "crashed") / path.name
    wal = crashed.with_name(f"{path.name}-wal")
    wal.write_bytes(spoil(wal.read_bytes()))
    schema.copy_file(crashed, tmp_path / "backup")
    for store in (crashed, tmp_path / "backup"):
        assert await log(await open_room(store).visit("ann", login=code)) == before
