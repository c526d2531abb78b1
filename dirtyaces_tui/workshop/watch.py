"""`--watch`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles

from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.library import NotFound, is_rule_file
from dirtyaces_tui.workshop.targets import Desk

_WAKE_MILLISECONDS = 50
# Long enough for an editor to write a file that it has just emptied. A save waits one or two.
_SETTLE_MILLISECONDS = 4


def saves(names: Sequence[str], variants: Sequence[str]) -> Iterator[None]:
    """Yields once at the start, and then whenever one of their files, or one beside, is saved."""
    paths = [*_existing([*names, *variants])] or [Path.cwd()]
    folders = {path for path in paths if path.is_dir()}
    # A game in one file could lie in a home folder, which is too much to watch to the bottom.
    paths += _existing(_files_behind(names, variants, lone_files=not folders))
    # Editors often save by replacing the file, so it is the folder that is watched.
    watched = folders | {path.parent for path in paths if not path.is_dir()}
    changes = watchfiles.watch(
        *watched,
        watch_filter=lambda _, path: is_rule_file(Path(path)) or Path(path) in paths,
        recursive=bool(folders),
        step=_SETTLE_MILLISECONDS,
        rust_timeout=_WAKE_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # The first yield waits until watching has begun, so that no save falls in between.
    for turn, changed in enumerate(changes):
        if changed or not turn:
            yield


def _files_behind(names: Sequence[str], variants: Sequence[str], lone_files: bool) -> Iterator[str]:
    """A variant's game, and the rest of a game that one file stands for, may lie elsewhere."""
    with suppress(NotFound, RulesError):
        for target in Desk().targets(names, variants):
            for listing in (target.game, *target.variants):
                if lone_files or len(listing.sources) > 1:
                    yield from (source.name for source in listing.sources)


def _existing(names: Iterable[str]) -> Iterator[Path]:
    for name in names:
        with suppress(OSError):
            if Path(name).exists():
                yield Path(name).resolve()
