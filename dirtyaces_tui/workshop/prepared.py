"""Does once, as the program is built, what every first command would do with the shipped files.

As with bytecode, whatever is missing or stale is passed over, and only costs time.
"""

from dirtyaces_tui.data import PREPARED
from dirtyaces_tui.language.library import Library, sources_of
from dirtyaces_tui.language.parse.grammar import lark_with, tables_in
from dirtyaces_tui.workshop import syntax_cache


def prepare() -> None:
    PREPARED.mkdir(exist_ok=True)
    library, tables = Library.shipped(), tables_in(PREPARED)
    sources = sources_of([*library.games.values(), *library.variants.values()])
    lark_with(tables)
    syntax = {
        syntax_cache.prepare(each, examples) for each in sources for examples in (False, True)
    }
    for stale in {*PREPARED.iterdir()} - {tables, *syntax}:
        stale.unlink()
