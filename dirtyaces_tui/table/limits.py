"""How much one person, or one table, may keep."""

from typing import Any

import attrs


def limit(default: int, help: str) -> Any:
    return attrs.field(default=default, validator=attrs.validators.gt(0), metadata={"help": help})


@attrs.frozen(kw_only=True)
class TableLimits:
    """Every field is a whole number above zero, with a sentence in `metadata["help"]`."""

    tables: int = limit(5000, "Tables in all, archived ones included.")
    tables_per_person: int = limit(100, "Tables made by one key or guest.")
    spectators: int = limit(100, "People who watch one table.")
    name_length: int = limit(24, "Characters in a person's name.")
    title_length: int = limit(80, "Characters in the title of a table or a scene.")
    message_length: int = limit(8000, "Characters in one line of chat, or one command.")
    undo_depth: int = limit(50, "Moves that can be undone in a row.")
    rule_files: int = limit(20, "Rule files that one table keeps of its own.")
    wrong_codes: int = limit(
        20, "Wrong codes from one address, before it gets one every 3 seconds."
    )
