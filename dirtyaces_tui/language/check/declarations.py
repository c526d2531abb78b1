"""Checks what a game is made of: roles, phases, settings, decks and fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from dirtyaces_tui.english import nearest, suggest
from dirtyaces_tui.language import limits, types, vocabulary
from dirtyaces_tui.language.check import decks
from dirtyaces_tui.language.check.choices import every
from dirtyaces_tui.language.check.expressions import ExpressionChecker
from dirtyaces_tui.language.check.scope import Scope, already_taken
from dirtyaces_tui.language.check.statements import audience, stored
from dirtyaces_tui.language.check.world import AlreadyReported, World, note_on
from dirtyaces_tui.language.diagnostics import Diagnostic, Mistake, RulesError
from dirtyaces_tui.language.lookup_keys import key_kind
from dirtyaces_tui.language.operations import Operation
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.rulebook import Field, Kind, Node, Note, Role, Routine
from dirtyaces_tui.language.source import BUILT_IN, Place, Word
from dirtyaces_tui.language.types import NUMBER, Type, list_of
from dirtyaces_tui.language.variants import Entry
from dirtyaces_tui.language.vocabulary import RANKS, plural

_ONLY_PHASE = "play"
_TAKEN = (*vocabulary.FIXED_WORDS, "phase", "me", "it")


def declare_types(world: World) -> None:
    book, entries = world.book, world.outline.entries
    for entry in entries["role"].values():
        with world.reporting():
            _role(world, entry)
    if not entries["role"]:
        place = world.outline.game.name.place
        fix = "Add a line like `role player: 2 to 4 seats`."
        world.report(Mistake(place, "Nobody can sit at this game.", fix))
    layers = [layer for entry in entries["phases"].values() for layer in entry.layers()]
    phases = dict.fromkeys(str(name) for layer in layers for name in layer.content.names)
    book.phases = tuple(phases) or (_ONLY_PHASE,)
    for layer in layers:
        titles = zip(layer.content.names, layer.content.titles, strict=True)
        book.phase_titles |= {str(name): title for name, title in titles if title}
    _check_few([name for layer in layers for name in layer.content.names], "phases")
    world.types["phase"] = Type("symbol", "phase", book.phases)
    for name, entry in entries["lookup"].items():
        rows = [row.key for layer in entry.layers() for row in layer.content.rows]
        _check_few(rows, "rows in a lookup")
        _check_few(entry.layers()[0].content.columns, "columns in a lookup")
        keys = Type("symbol", str(name), tuple(dict.fromkeys(map(str, rows))))
        world.symbols |= dict.fromkeys(entry.layers()[0].content.columns, keys)
        if key_kind(entry) == "word":
            world.types.setdefault(name, keys)
            world.symbols |= dict.fromkeys(keys.members, keys)
    for name in ("table", "card", "seat", *book.roles):
        book.kinds[name] = Kind(name)
    for entry in entries["kind"].values():
        with world.reporting():
            _kind(world, entry)
    decks.declare_kinds(world)
    for type in world.types.values():
        world.symbols |= dict.fromkeys(type.members, type)


def declare_values(world: World) -> None:
    """Later names hide earlier ones: what an author declares wins over what came with it."""
    book, entries, values = world.book, world.outline.entries, world.values
    for name, type in world.types.items():
        if type.kind in ("symbol", "seat", "thing"):
            values[plural(name)] = partial(every, type)
            values.setdefault(f"{name}s", values[plural(name)])
    values["ranks"] = _fixed("constant", list_of(types.RANK), list(RANKS))
    values["everyone"] = _fixed("everyone", types.SEATS)
    values["nobody"] = values["empty"] = _fixed("list", list_of(types.NOTHING))
    values["yes"] = _fixed("constant", types.FLAG, True)
    values["no"] = _fixed("constant", types.FLAG, False)
    values["none"] = _fixed("constant", types.NONE)
    for role in book.roles.values():
        if role.most == 1:
            values[role.name] = _fixed("only_seat", world.types[role.name], role.name)
    for name in entries["deck"]:
        values[name] = _fixed("deck", types.CARDS, str(name))
    phase = Field("table", "phase", world.types["phase"], Note(BUILT_IN))
    phase.default = Node("constant", phase.type, BUILT_IN, value=book.phases[0])
    book.kinds["table"].fields["phase"] = phase
    for entry in entries["field"].values():
        world.broken_fields.add(entry.content.name)
        with world.reporting():
            _declare_field(world, entry)
            world.broken_fields.discard(entry.content.name)
    for role_name in book.roles:
        book.kinds[role_name].fields = book.kinds["seat"].fields | book.kinds[role_name].fields
    for kind in book.kinds.values():
        with world.reporting():
            _check_size(kind)
    for name, each in book.kinds["table"].fields.items():
        values[name] = partial(_table_field, each)
    for name, entry in entries["setting"].items():
        world.broken_fields.add(name)
        with world.reporting():
            _declare_setting(world, entry)
            world.broken_fields.discard(name)
    decks.declare_columns(world)


def check_values(world: World) -> None:
    """The formulas in declarations, once every name that they might use is known."""
    book, entries = world.book, world.outline.entries
    for name, setting in book.settings.items():
        with world.reporting():
            _check_setting(world, setting, entries["setting"][name])
    decks.check_copies(world)
    for entry in entries["field"].values():
        kind = book.kinds.get(entry.content.owner)
        if kind and entry.content.name in kind.fields:
            with world.reporting():
                _check_field(world, kind.fields[entry.content.name], entry.content)
    for name, entry in entries["label"].items():
        if name in book.kinds:
            with world.reporting():
                book.kinds[name].label = _about(world, name).check(entry.content)
    for entry in entries["voice"].values():
        with world.reporting():
            _check_voice(world, entry)
    homes = [each.content.deck for each in entries["field"].values() if each.content.deck]
    for entry in entries["deck"].values():
        with world.reporting():
            _check_deck_has_one_home(entry, homes)


def claim_name(world: World, name: Word) -> None:
    entries = world.outline.entries
    if name in _TAKEN:
        raise already_taken(name)
    for other in (entries["field"].get(f"table.{name}"), entries["setting"].get(name)):
        if other and other.place != name.place:
            message = f"`{name}` is already the name of a {other.declaration.kind}."
            raise Mistake(name.place, message, "Rename one.", (other.place, "it is here"))


def _check_few(names: Sequence[Word], what: str) -> None:
    if len(names) > limits.ROWS:
        message = f"There can be at most {limits.ROWS:,} {what}."
        raise RulesError([Diagnostic(names[limits.ROWS].place, message, "Use fewer.")])


def _fixed(operation: Operation, type: Type, value: object = None) -> Callable[[Place], Node]:
    return lambda place: Node(operation, type, place, value=value)


def _table_field(field: Field, place: Place) -> Node:
    return Node("field", field.type, place, (Node("table", types.TABLE, place),), field)


def _role(world: World, entry: Entry) -> None:
    name, (least, most, runs_table) = str(entry.name), entry.content
    if name in world.types or name in ("table", "everyone", vocabulary.SPECTATOR):
        raise already_taken(entry.name)
    leader = world.book.leading_role
    world.book.roles[name] = Role(name, least, most, runs_table, note_on(entry))
    world.types[name] = Type("seat", name)
    if not max(least, 1) <= most <= limits.SEATS:
        message = f"A role has from 1 to {limits.SEATS} seats, with the smaller number first."
        raise Mistake(entry.place, message, f"Write it like `role {name}: 2 to 4 seats`.")
    if runs_table and leader:
        message = f"`{leader.name}` already runs the table."
        raise Mistake(entry.place, message, "Only one role can.", (leader.note.place, "see here"))


def _kind(world: World, entry: Entry) -> None:
    name = str(entry.name)
    if name in world.book.kinds:
        return
    if name in world.types:
        fix = f"Keep a field `per {name}` on the table, or pick another name."
        raise Mistake(entry.place, f"`{name}` is already a type, and cannot have fields.", fix)
    if name in map(plural, world.book.roles):
        fix = suggest(name, world.book.roles)
        raise Mistake(entry.place, "After `each` comes one of them, not the plural.", fix)
    world.book.kinds[name] = Kind(name)
    world.types[name] = Type("thing", name)


def _declare_field(world: World, entry: Entry) -> None:
    written: syntax.Field = entry.content
    owner, name, kinds = str(written.owner), written.name, world.book.kinds
    type = world.written_type(written.type)
    field = Field(owner, str(name), type, note_on(entry))
    if owner not in kinds:
        raise AlreadyReported
    if owner == "table":
        claim_name(world, name)
    if owner == "card" and (name in types.FACTS["card"] or field.is_pile):
        message = f"A card cannot be given {'a pile' if field.is_pile else f'another `{name}`'}."
        raise Mistake(name.place, message, "Use a field with another name or type.")
    stores_piles = written.type.name == "pile" and (written.type.lists or written.type.optional)
    if stores_piles or type.innermost.kind == "poker_hand":
        fix = "For several piles, write `pile per suit`. To point at cards, `list of card`."
        raise Mistake(written.type.place, f"A field cannot hold {type}.", fix)
    if owner == "seat" or owner in world.book.roles:
        for other in ("seat", *world.book.roles):
            twin = kinds[other].fields.get(name)
            if twin and ("seat" in (owner, other) or twin.type != type):
                message = f"Each {other} already has a `{name}`, which is {twin.type}."
                raise Mistake(name.place, message, "Rename one.", (twin.note.place, "it is here"))
    kinds[owner].fields[str(name)] = field


def _check_size(kind: Kind) -> None:
    size = 0
    for field in kind.fields.values() if kind.name != "table" else ():
        size += (len(field.type.key.members) or limits.SEATS) if field.type.kind == "map" else 1
        if size > limits.VALUES:
            message = f"With this, each {kind.name} holds more than {limits.VALUES:,} values."
            raise Mistake(field.note.place, message, "Keep fewer fields `per` something.")


def _declare_setting(world: World, entry: Entry) -> None:
    name, written = str(entry.name), entry.content.type
    if name in _TAKEN:
        claim_name(world, entry.name)
    type = world.written_type(written)
    if any(part.kind not in ("number", "text", "flag", "symbol") for part in _leaves(type)):
        fix = "Use a number, flag, text, suit, rank or lookup."
        raise Mistake(written.place, f"A setting cannot be {type}: it is set before play.", fix)
    notes = [note_on(layer) for layer in _history(entry)]
    help = next((note.help for note in notes if note.help), "")
    note = Note(entry.place, notes[0].variant, help, notes[0].comment, notes[0].change)
    setting = world.book.settings[name] = Field("setting", name, type, note)
    world.values[name] = _fixed("setting", type, setting)


def _history(entry: Entry | None) -> list[Entry]:
    return [entry, *_history(entry.previous)] if entry else []


def _leaves(type: Type) -> list[Type]:
    return [leaf for part in type.parts for leaf in _leaves(part)] or [type]


def _check_setting(world: World, setting: Field, entry: Entry) -> None:
    previous = None
    for layer in entry.layers():
        owner = Routine("define", setting.name, f"setting {setting.name}", (note_on(layer),))
        checker = ExpressionChecker(Scope(world, owner, previous=previous))
        owner.body = stored(checker, layer.content.default, setting.type, f"`{setting.name}`")
        setting.default, previous = owner.body, owner
    _check_range(ExpressionChecker(Scope(world)), setting, entry.content.type)


def _check_range(checker: ExpressionChecker, field: Field, written: syntax.TypeName) -> None:
    if written.low is None or written.high is None:
        return
    field.low = checker.want(written.low, NUMBER, "A range")
    field.high = checker.want(written.high, NUMBER, "A range")
    low, high, default = (
        node.value if node.operation == "constant" else None
        for node in (field.low, field.high, field.default)
    )
    if low is None or high is None:
        return
    if low > high:
        raise Mistake(written.place, "This range runs backwards.", f"Write `{high} to {low}`.")
    if default is not None and not low <= default <= high:
        message = f"{default} is outside this range of {low} to {high}."
        raise Mistake(field.default.place, message, "Change the number, or widen the range.")


def _about(world: World, owner: str) -> ExpressionChecker:
    scope = Scope(world)
    if owner != "table":
        scope.bind("it", world.types[owner])
    return ExpressionChecker(scope)


def _check_voice(world: World, entry: Entry) -> None:
    role, roles = entry.name, ["seat", *world.book.roles]
    if role in world.outline.removed["role"]:
        return
    if role not in roles:
        raise Mistake(role.place, f"There is no role called `{role}`.", suggest(role, roles))
    voice = _about(world, role).want(entry.content, types.TEXT.or_none, "A voice")
    world.book.kinds[role].voice = voice


def _check_field(world: World, field: Field, written: syntax.Field) -> None:
    checker = _about(world, field.owner)
    if written.default is not None:
        if field.is_pile:
            fix = "To fill it at the start, write `starting with` and a deck."
            raise Mistake(written.default.place, "A pile has no default.", fix)
        field.default = stored(checker, written.default, field.type, f"`{field.name}`")
    _check_range(checker, field, written.type)
    if written.seen_by is not None:
        field.seen_by = audience(checker, written.seen_by, "`seen by`")
    if deck := written.deck:
        if deck not in world.outline.entries["deck"]:
            fix = suggest(deck, world.outline.entries["deck"], f"Add `deck {deck}: standard`.")
            raise Mistake(deck.place, f"There is no deck called `{deck}`.", fix)
        if field.owner != "table" or field.type != types.PILE:
            message = "Only a single pile on the table can start with a deck."
            raise Mistake(deck.place, message, "Deal the cards out in `step start`.")
        field.deck = str(deck)
    if name := written.refilled_by:
        step = world.book.steps.get(name)
        if not field.is_pile:
            raise Mistake(name.place, "Only a pile can be refilled.", "Leave out `refilled by`.")
        if step is None and name not in world.outline.removed["step"]:
            fix = suggest(name, world.book.steps, "Declare it with `step`.")
            raise Mistake(name.place, f"There is no step called `{name}`.", fix)
        owner = world.types.get(field.owner, types.TABLE)
        if (
            step
            and step.parameters
            and [types.fits(owner, each.type) for each in step.parameters] != [True]
        ):
            message = "A step that refills a pile takes nothing, or only the pile's owner."
            raise Mistake(name.place, message, "Give it a step of its own.")
        field.refill = step


def _check_deck_has_one_home(deck: Entry, homes: list[Word]) -> None:
    own = [home for home in homes if home == deck.name]
    if len(own) > 1:
        message = f"The cards of `{deck.name}` already start in another pile."
        raise Mistake(own[1].place, message, "Declare a second deck.", (own[0].place, "see here"))
    # A misspelt name is reported where it stands, which is enough.
    if not own and not nearest(deck.name, homes):
        fix = f"Under `the table has`, add `stock: pile starting with {deck.name}`."
        raise Mistake(deck.place, f"The cards of `{deck.name}` have no pile to start in.", fix)
