"""Does once, as the program is built, what every first command would do with the shipped files.

As with bytecode, whatever is missing or stale is passed over, and only costs time.
"""

from dirtyaces_tui.data import PREPARED, SHIPPED_RULES
from dirtyaces_tui.language.library import PLAIN_FILES, Library, fingerprint, sources_of
from dirtyaces_tui.language.parse.grammar import lark_with, tables_in
from dirtyaces_tui.workshop import syntax_cache


def prepare() -> None:
    PREPARED.mkdir(exist_ok=True)
    library, tables = Library.shipped(), tables_in(PREPARED)
    sources = sources_of([*library.games.values(), *library.variants.values()])
    files = ((each.text.encode(), SHIPPED_RULES / each.name) for each in sources)
    plain = (fingerprint(text) for text, file in files if text == file.read_bytes())
    PLAIN_FILES.write_text("\n".join(plain))
    lark_with(tables)
    syntax = {
        syntax_cache.prepare(each, examples) for each in sources for examples in (False, True)
    }
    for stale in {*PREPARED.iterdir()} - {PLAIN_FILES, tables, *syntax}:
        stale.unlink()
