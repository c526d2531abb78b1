"""A store written by each released format still opens, and plays on."""

import gzip
import json

import pytest

from dirtyaces_tui.table.store import schema
from tests.support.tables import best_move, do, log
from tests.table.stored.make import HERE, NAMES, game_state


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
async def test_a_stored_sample_opens_with_its_question_whispers_house_rule_and_undo(
    open_room, tmp_path, version
):
    path = tmp_path / schema.FILE_NAME
    path.write_bytes(gzip.decompress((HERE / f"format-{version}.sqlite.gz").read_bytes()))
    room = open_room(path)
    for table in json.loads((HERE / f"format-{version}.json").read_text()):
        dee, ann, _ = visits = [await room.visit(name, login=table["code"]) for name in NAMES]
        for name, visit in zip(NAMES, visits, strict=True):
            assert {"state": await game_state(visit), "log": await log(visit)} == table["seen"][
                name
            ]
        await do(ann, "/drink 2")
        await do(dee, "/table undo", "/table undo")
        assert await game_state(ann) == table["undone"]
        assert await best_move(visits)
