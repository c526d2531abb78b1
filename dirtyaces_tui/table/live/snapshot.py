"""What a change can replace at a table, and what must be stored when it has."""

from __future__ import annotations

from typing import NamedTuple

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.language.library import Listing, sources_of
from dirtyaces_tui.table.rule_sets import RuleSet, digest_of, part_of, texts_of
from dirtyaces_tui.table.store import Commit
from dirtyaces_tui.table.store.records import PastFile, TableRecord


class Snapshot(NamedTuple):
    record: TableRecord
    game: Game
    rules: RuleSet
    own_rules: dict[str, Listing]


def commit_between(before: Snapshot, now: Snapshot, undo_depth: int, *, is_new: bool) -> Commit:
    """With the rules, if those have changed, and with how much can still be undone."""
    record, _, rules, own_rules = now
    commit = Commit(record, rules.game.title)
    if is_new or (rules, own_rules) != (before.rules, before.own_rules):
        record.rules = [part_of(each) for each in rules.listings]
        record.own_rules = [part_of(each) for each in own_rules.values()]
        commit.rule_texts = texts_of([*rules.listings, *own_rules.values()])
        in_force = set(sources_of(rules.listings))
        gone = (each for each in sources_of(before.rules.listings) if each not in in_force)
        commit.past_files = [PastFile(each.name, digest_of(each)) for each in gone]
    # An earlier state may not fit other rules or settings, so undo stops there.
    if (rules, record.settings) != (before.rules, before.record.settings):
        commit.steps_kept = range(0)
    elif record.steps != before.record.steps:
        commit.steps_kept = range(record.steps - undo_depth + 1, record.steps + 1)
    return commit
