"""Checks decks: their standard parts, and the rows that describe an author's own cards."""

from __future__ import annotations

from collections.abc import Iterator

from dirtyaces_tui.english import counted, suggest
from dirtyaces_tui.language import limits, types
from dirtyaces_tui.language.check.expressions import ExpressionChecker
from dirtyaces_tui.language.check.scope import Scope, already_taken
from dirtyaces_tui.language.check.world import World
from dirtyaces_tui.language.diagnostics import Diagnostic, Mistake, RulesError
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.parse.syntax import within
from dirtyaces_tui.language.rulebook import CardDesign, DeckPart, Node
from dirtyaces_tui.language.source import Word
from dirtyaces_tui.language.types import NUMBER, Type
from dirtyaces_tui.language.variants import Entry
from dirtyaces_tui.language.vocabulary import FIXED_WORDS, JOKER_RANK, RANKS, SUITS, plural

_DECK_PARTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "standard": (RANKS, SUITS),
    **dict.fromkeys(("joker", "jokers"), ((JOKER_RANK,), ())),
    **{plural(rank): ((rank,), SUITS) for rank in RANKS},
    **{suit: (RANKS, (suit,)) for suit in SUITS},
}
# The type of `card.kind`, whose values are the kinds of every deck.
_ANY_KIND = "card_kind"
_WRITTEN_OUT = ("constant", "words", "text", "list", "minus")


def declare_kinds(world: World) -> None:
    """A deck's name is also the type of its kinds, unless something else has that name."""
    every: list[Word] = []
    for name, entry in world.outline.entries["deck"].items():
        if kinds := [row.kind for layer in entry.layers() for row in layer.content.rows]:
            world.types.setdefault(name, _symbols(name, kinds))
            every += kinds
    if len(every) > limits.CARDS:
        message = f"There can be at most {limits.CARDS:,} rows of cards."
        raise RulesError([Diagnostic(every[limits.CARDS].place, message, "Use fewer.")])
    if every:
        any_kind = _symbols(_ANY_KIND, every)
        world.types.setdefault(_ANY_KIND, any_kind)
        world.symbols = dict.fromkeys(any_kind.members, any_kind) | world.symbols
        own = {"kind": any_kind, "title": types.TEXT, "rank": types.RANK}
        world.card_facts |= {name: (name, type.or_none) for name, type in own.items()}


def declare_columns(world: World) -> None:
    """Before any formula is checked, since those read the columns."""
    for name in {"kind", "title"} & {*world.book.kinds["card"].fields}:
        world.card_facts.pop(name, None)
    found: dict[Word, Type] = {}
    for entry in world.outline.entries["deck"].values():
        for columns, rows in _tables(entry):
            world.broken_fields.update(columns)
            with world.reporting():
                _check_columns(world, columns)
                _declare_rows(world, str(entry.name), columns, rows, found)
                world.broken_fields.difference_update(columns)
    for column, type in found.items():
        with world.reporting():
            _declare_column(world, column, type)


def check_copies(world: World) -> None:
    for name, entry in world.outline.entries["deck"].items():
        with world.reporting():
            parts = []
            for layer in entry.layers():
                parts += [_standard_part(world, *part) for part in layer.content.parts]
                for copies, kind, *_ in layer.content.rows:
                    design = world.designs.get((name, kind))
                    parts.append(DeckPart(_copies(world, copies, kind), design=design))
            world.book.decks[str(name)] = tuple(parts)


def _symbols(name: str, kinds: list[Word]) -> Type:
    return Type("symbol", str(name), tuple(dict.fromkeys(map(str, kinds))))


def _tables(deck: Entry) -> Iterator[tuple[tuple[Word, ...], tuple[syntax.CardRow, ...]]]:
    """An extension that names no columns has those of the deck."""
    layers = [layer.content for layer in deck.layers()]
    for layer in layers:
        yield layer.columns or layers[0].columns, layer.rows


def _check_columns(world: World, columns: tuple[Word, ...]) -> None:
    if len(columns) > limits.COLUMNS:
        message = f"A deck has at most {limits.COLUMNS} columns."
        raise Mistake(columns[limits.COLUMNS].place, message, "Use fewer.")
    for index, name in enumerate(columns):
        if name in columns[:index]:
            raise Mistake(name.place, f"`{name}` is named twice.", "Rename one.")
        if name in ("kind", "title"):
            message = f"Each row already gives a `{name}`, before its colon."
            raise Mistake(name.place, message, "Leave this column out, or rename it.")
        if twin := world.book.kinds["card"].fields.get(name):
            message = f"Each card already has a field `{name}`."
            raise Mistake(name.place, message, "Rename one.", (twin.note.place, "it is here"))


def _declare_rows(
    world: World,
    deck: str,
    columns: tuple[Word, ...],
    rows: tuple[syntax.CardRow, ...],
    found: dict[Word, Type],
) -> None:
    """`found` gathers each column's type, which is the same in every deck that has it."""
    seen: set[str] = set()
    for row in rows:
        _check_row(row, columns, seen)
        cells = {}
        for column, written in zip(columns, row.cells, strict=True):
            cell, earlier = _cell(world, written), found.get(column, types.NOTHING)
            if (type := types.unify(earlier, cell.type)) is None:
                message = f"This `{column}` is {cell.type}, and an earlier card's is {earlier}."
                fix = f"Put {earlier} here, or give this deck's column another name."
                raise Mistake(cell.place, message, fix)
            cells[str(column)], found[column] = cell, type
        design = CardDesign(deck, str(row.kind), str(row.title), cells)
        if _wording(world.designs.setdefault((deck, design.kind), design)) != _wording(design):
            message = f"`{deck}` already has a `{row.kind}`, which reads differently."
            fix = "For more of those, repeat their row. For another card, pick another name."
            raise Mistake(row.kind.place, message, fix)


def _wording(design: CardDesign) -> tuple[str, dict[str, str]]:
    return design.title, {column: cell.place.text for column, cell in design.cells.items()}


def _check_row(row: syntax.CardRow, columns: tuple[Word, ...], seen: set[str]) -> None:
    _, kind, title, cells = row
    if kind in FIXED_WORDS:
        raise already_taken(kind)
    if kind in seen:
        fix = f'For several alike, put the number first: `2 {kind} "..."`.'
        raise Mistake(kind.place, f"`{kind}` already has a row.", fix)
    seen.add(kind)
    if not 0 < len(title) <= limits.TITLE_LENGTH:
        message = f"A card's title has from 1 to {limits.TITLE_LENGTH} characters."
        raise Mistake(title.place, message, "Give it a few words, and put the rest in a column.")
    if len(cells) != len(columns):
        message = f"This row has {counted(len(cells), 'value')}, and needs {len(columns)}."
        fix = "Name the columns after the deck's name, as in `by strength, words`."
        if columns:
            fix = f"After a colon, give one for each column: {', '.join(columns)}."
        raise Mistake(kind.place, message, fix)


def _cell(world: World, written: syntax.Expression) -> Node:
    """Only values that are written out, so that a face is the same to all who ever see it."""
    message = "What is printed on a card is fixed, and cannot be worked out."
    fix = "Write a number, plain text, `yes`, `no`, `none`, a suit, a lookup's key, or a list."
    names = [each.name for each in within(written) if isinstance(each, syntax.Variable)]
    for name in names:
        if name not in world.symbols and name not in FIXED_WORDS:
            raise Mistake(name.place, message, suggest(name, world.symbols, fix))
    if any(isinstance(each, syntax.Call | syntax.Attribute) for each in within(written)):
        raise Mistake(written.place, message, fix)
    symbols = _symbols("", [name for name in names if name not in FIXED_WORDS])
    cell = ExpressionChecker(Scope(world)).check(written, symbols)
    if any(node.operation not in _WRITTEN_OUT for node in cell.walk()):
        raise Mistake(cell.place, message, fix)
    return cell


def _declare_column(world: World, column: Word, type: Type) -> None:
    """A column called `value`, `rank` or `suit` gives the author's cards one of their own."""
    name = key = str(column)
    built_in = world.card_facts[name][1] if name in types.FACTS["card"] else None
    if built_in is None:
        world.card_facts[name] = key, type.or_none
    elif joined := types.unify(built_in, type):
        world.card_facts[name] = key, joined
    elif any(
        layer.content.parts
        for deck in world.outline.entries["deck"].values()
        for layer in deck.layers()
    ):
        message = f"A standard card's `{name}` is {built_in}, and this one is {type}."
        raise Mistake(column.place, message, "Give the column another name.")
    else:
        world.card_facts[name] = types.column_key(name), type.or_none


def _standard_part(world: World, copies: syntax.Expression | None, name: Word) -> DeckPart:
    if name not in _DECK_PARTS:
        fix = suggest(name, _DECK_PARTS, "Write `standard`, `2 jokers`, `aces` or `hearts`.")
        raise Mistake(name.place, f"A deck cannot be made of `{name}`.", fix)
    return DeckPart(_copies(world, copies, name), *_DECK_PARTS[name])


def _copies(world: World, copies: syntax.Expression | None, name: Word) -> Node:
    written = copies or syntax.Number(name.place, 1)
    return ExpressionChecker(Scope(world)).want(written, NUMBER, "A deck")
