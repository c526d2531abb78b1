"""Checks the rows of a lookup, and finds the type of each column."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve

from dirtyaces_tui.english import counted, suggest
from dirtyaces_tui.language import types
from dirtyaces_tui.language.check.coercion import coerce, shallow
from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.lookup_keys import key_kind, rows_by_key, written_key
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.rulebook import Lookup, Node, Routine, Variable
from dirtyaces_tui.language.source import Place
from dirtyaces_tui.language.types import NUMBER, Type, list_of, map_of, unify
from dirtyaces_tui.language.variants import Entry
from dirtyaces_tui.language.vocabulary import plural

CheckCell = Callable[[syntax.Expression, Type], Node]
_CELL = Variable("cell", "cell number", NUMBER)


def check_lookup(entry: Entry, routine: Routine, check: CheckCell) -> None:
    """Only one with words for keys, and values of one type, can also be read whole."""
    name, place, kind = str(entry.name), entry.place, key_kind(entry)
    columns = tuple(map(str, entry.layers()[0].content.columns))
    rows, width = rows_by_key(entry), len(columns) or 1
    for row in (row for layer in entry.layers() for row in layer.content.rows):
        _check_width(row, len(columns))
    written = [cell for row in rows.values() for cell in row.cells]
    alike = _if_alike(written, check) if columns else None
    if alike:
        cells, column_types = alike[0], [alike[1]] * width
    else:
        purposes = [f"Each `{each}` in `{name}`" for each in columns]
        found = [
            _column(written[index::width], check, purpose)
            for index, purpose in enumerate(purposes or [f"Each value in `{name}`"])
        ]
        cells = [cell for row in zip(*(each[0] for each in found), strict=True) for cell in row]
        column_types = [each[1] for each in found]
    number = Node("variable", NUMBER, place, value=_CELL.key)
    routine.body = Node("cell", column_types[0], place, (number, *cells))
    words = tuple(map(str, rows))
    key_type = {"word": Type("symbol", name, words), "face": types.CARD, "number": NUMBER}[kind]
    routine.lookup = Lookup(
        name,
        key_type,
        tuple(rows),
        columns,
        tuple(column_types),
        evolve(routine, parameters=(_CELL,)),
    )
    if kind == "word" and (alike or not columns):
        if columns:
            cells = [
                _table(Type("symbol", "", columns), cells[at : at + width], column_types[0], place)
                for at in range(0, len(cells), width)
            ]
        item = cells[0].type if columns else column_types[0]
        routine.body = shallow(_table(key_type, cells, item, place))


def read_cell(lookup: Lookup, key: Node, column: Node | None, place: Place) -> Node:
    type = lookup.types[0]
    if column and column.operation == "constant":
        type = lookup.types[lookup.columns.index(column.value)]
    elif column and len(set(lookup.types)) > 1:
        message = f"The columns of `{lookup.name}` differ in type, so one has to be named."
        raise Mistake(column.place, message, suggest(column.place.text, lookup.columns))
    number = Node("row", NUMBER, place, (key, column) if column else (key,), lookup)
    return Node("apply", type, place, (number,), lookup.cell)


def needs_a_cell(lookup: Lookup, place: Place) -> Mistake:
    sample = ", ".join([written_key(lookup.keys[0]).split()[0], *lookup.columns[:1]])
    return Mistake(
        place,
        f"`{lookup.name}` is read one value at a time.",
        f"Write it like `{lookup.name}[{sample}]`. Its keys are `{plural(lookup.name)}`.",
    )


def needs_a_column(lookup: Lookup, key: Place, place: Place) -> Mistake:
    cell = f"{lookup.name}[{key.text}, {lookup.columns[0]}]"
    return Mistake(
        place,
        f"`{lookup.name}` is read one value at a time.",
        f"Name a column inside the brackets, as in `{cell}`.",
    )


def every_key(lookup: Lookup, place: Place) -> Node:
    """What the plural of its name stands for, where the keys are faces or numbers."""
    keys = tuple(
        Node("face", types.CARD, place, value=key) if isinstance(key, str) else _range(key, place)
        for key in lookup.keys
    )
    listed = Node("list", list_of(keys[0].type), place, keys)
    return Node("flat", list_of(lookup.key_type), place, (listed,))


def _range(key: range, place: Place) -> Node:
    ends = tuple(Node("constant", NUMBER, place, value=end) for end in (key.start, key[-1]))
    return Node("range", list_of(NUMBER), place, ends)


def _if_alike(
    written: Sequence[syntax.Expression], check: CheckCell
) -> tuple[list[Node], Type] | None:
    cells, type = [], types.NOTHING
    for each in written:
        cells.append(check(each, type))
        joined = unify(type, cells[-1].type)
        if joined is None:
            return None
        type = joined
    return [coerce(cell, type, "Each value") for cell in cells], type


def _column(
    written: Sequence[syntax.Expression], check: CheckCell, purpose: str
) -> tuple[list[Node], Type]:
    cells, type = [], types.NOTHING
    for each in written:
        cells.append(check(each, type))
        type = unify(type, cells[-1].type) or type
    return [coerce(cell, type, purpose) for cell in cells], type


def _check_width(row: syntax.Row, columns: int) -> None:
    if len(row.cells) != (columns or 1):
        message = f"This row has {counted(len(row.cells), 'value')}, and needs {columns or 1}."
        fix = "Give one for each column." if columns else "For several, write a list: `[a, b]`."
        raise Mistake(row.key.place, message, fix)


def _table(keys: Type, cells: list[Node], item: Type, place: Place) -> Node:
    return Node("lookup", map_of(keys, item), place, tuple(cells), keys.members)
