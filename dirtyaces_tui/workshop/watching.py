"""`--watch`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import watchfiles

from dirtyaces_tui.language.library import is_rule_file

_WAKE_MILLISECONDS = 50
# Long enough for an editor to write a file that it has just emptied. A save waits one or two.
_SETTLE_MILLISECONDS = 4


def saves(names: Sequence[str]) -> Iterator[None]:
    """Yields once at the start, and then whenever a rule file there, or beside one, is saved."""
    paths = [Path(name).resolve() for name in names if Path(name).exists()] or [Path.cwd()]
    folders = {path for path in paths if path.is_dir()}
    # Editors often save by replacing the file, so it is the folder that is watched.
    watched = folders | {path.parent for path in paths if not path.is_dir()}
    changes = watchfiles.watch(
        *watched,
        watch_filter=lambda _, path: is_rule_file(Path(path)) or Path(path) in paths,
        recursive=bool(folders),
        step=_SETTLE_MILLISECONDS,
        rust_timeout=_WAKE_MILLISECONDS,
        yield_on_timeout=True,
    )
    # The first yield waits until watching has begun, so that no save falls in between.
    for turn, changed in enumerate(changes):
        if changed or not turn:
            yield
