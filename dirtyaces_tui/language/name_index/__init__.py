"""Every name that some rule files declare, and where each is used.

It goes by the shape of lines and not by the grammar, so it works on a file that is half typed.
"""

from dirtyaces_tui.language.name_index.declarations import Declared
from dirtyaces_tui.language.name_index.index import NameIndex

# What an editor's text is called, before it has been saved under a name.
EDITED = "this file"

__all__ = ["EDITED", "Declared", "NameIndex"]
