"""The types of the built-in functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dirtyaces_tui.language import syntax, types
from dirtyaces_tui.language.coercion import as_list, as_number, coerce, one_or_many
from dirtyaces_tui.language.diagnostics import Mistake, counted, suggest
from dirtyaces_tui.language.operators import filtered
from dirtyaces_tui.language.rulebook import Node
from dirtyaces_tui.language.types import CARDS, FLAG, NUMBER, comparable, list_of, map_of

if TYPE_CHECKING:
    from dirtyaces_tui.language.expressions import Formula

FUNCTIONS = {
    "count": "count(list)",
    "first": "first(list)",
    "last": "last(list)",
    "take": "take(list, how_many)",
    "sum": "sum(numbers)",
    "min": "min(numbers)",
    "max": "max(numbers)",
    "any": "any(list, condition)",
    "all": "all(list, condition)",
    "map": "map(list, formula)",
    "best": "best(list, score)",
    "flat": "flat(lists)",
    "distinct": "distinct(list)",
    "position": "position(item, list)",
    "next": "next(item, list)",
    "range": "range(from, to)",
    "shuffled": "shuffled(list)",
    "spread": "spread(total, keys)",
    "can": "can(seat, action)",
    "peek": "peek(secret)",
    "poker": "poker(cards)",
    "best_poker": "best_poker(cards)",
}


def call_built_in(formula: Formula, call: syntax.Call) -> Node:
    place, name, purpose = call.place, str(call.name), f"`{call.name}`"

    def made(type: types.Type, *children: Node, value: object = None) -> Node:
        return Node(name, type, place, children, value)

    match name, call.arguments:
        case "count" | "first" | "last", (source, *tests) if len(tests) < 2:
            items = formula.items(source, purpose)
            items = filtered(formula, items, tests[0], place) if tests else items
            return made(NUMBER if name == "count" else items.type.item.or_none, items)
        case "take", (source, count):
            items = formula.items(source, purpose)
            return made(items.type, items, formula.want(count, NUMBER, purpose))
        case "sum" | "min" | "max", _:
            return made(NUMBER, _numbers(formula, call))
        case "any" | "all" | "best", (source, *tests) if len(tests) < 2:
            items = formula.items(source, purpose)
            key, inner = formula.for_each(items)
            wanted = NUMBER if name == "best" else FLAG
            if tests and name == "best":
                test = as_number(inner.check(tests[0]), purpose)
            elif tests:
                test = inner.want(tests[0], wanted, purpose)
            elif types.fits(items.type.item, wanted):
                test = coerce(Node("variable", items.type.item, place, (), key), wanted, purpose)
            else:
                raise _wrong_count(call)
            return made(items.type.item.or_none if name == "best" else FLAG, items, test, value=key)
        case "map", (source, each):
            return _mapped(formula, formula.items(source, purpose), each, call)
        case "flat", (source,):
            items = formula.items(source, purpose)
            return made(list_of(items.type.innermost), items)
        case "distinct" | "shuffled", (source,):
            items = formula.items(source, purpose)
            return made(items.type, items)
        case "position" | "next", (sought, source):
            items = formula.items(source, purpose)
            item = formula.check(sought, items.type.item)
            if not comparable(item.type, items.type.item):
                item = coerce(item, items.type.item, purpose)
            return made((items.type.item if name == "next" else NUMBER).or_none, item, items)
        case "range", (low, high):
            ends = (formula.want(each, NUMBER, purpose) for each in (low, high))
            return made(list_of(NUMBER), *ends)
        case "spread", (total, source):
            return _spread(formula, formula.want(total, NUMBER, purpose), source, call)
        case "can", (seat, action, *given):
            who = formula.want(seat, types.SEAT.or_none, purpose)
            values = [formula.check(each) for each in given]
            values = [as_list(each, "") if each.type.kind == "pile" else each for each in values]
            return made(FLAG, who, *values, value=_action_name(formula, action))
        case "peek", (secret,):
            value = formula.check(secret)
            if value.type.is_collection and value.type.item.kind == "pile":
                value = coerce(value, list_of(CARDS), purpose)
            value = as_list(value, purpose) if value.type.kind == "pile" else value
            return made(value.type, value)
        case "poker" | "best_poker", (source,):
            cards = one_or_many(formula.check(source), types.CARD, purpose)
            return made(types.POKER_HAND if name == "poker" else CARDS, cards)
    raise _wrong_count(call)


def _wrong_count(call: syntax.Call) -> Mistake:
    message = f"`{call.name}` cannot be given {counted(len(call.arguments), 'value')}."
    return Mistake(call.place, message, f"Write `{FUNCTIONS[call.name]}`.")


def _mapped(formula: Formula, items: Node, each: syntax.Expression, call: syntax.Call) -> Node:
    key, inner = formula.for_each(items)
    value = inner.check(each)
    return Node("map", list_of(value.type), call.place, (items, value), key)


def _numbers(formula: Formula, call: syntax.Call) -> Node:
    """As in a spreadsheet, `max(a, b)` is as good as `max([a, b])`."""
    purpose = f"`{call.name}`"
    first, *others = call.arguments
    found = formula.check(first)
    if others and not found.type.is_collection:
        rest = (formula.want(each, NUMBER, purpose) for each in others)
        return Node("list", list_of(NUMBER), call.place, (coerce(found, NUMBER, purpose), *rest))
    if len(others) > 1:
        raise _wrong_count(call)
    items = as_list(found, purpose)
    if items.type.item.kind == "card" and not others:
        message = f"{purpose} needs numbers, but {found.place.quoted} holds cards."
        raise Mistake(found.place, message, f"Write `{call.name}({found.place.text}.value)`.")
    items = _mapped(formula, items, others[0], call) if others else items
    # As a spreadsheet passes over empty cells.
    return one_or_many(items, NUMBER, purpose)


def _spread(formula: Formula, total: Node, source: syntax.Expression, call: syntax.Call) -> Node:
    keys = formula.items(source, "`spread`")
    key = keys.type.item
    if key.kind not in ("symbol", "seat"):
        message = f"`spread` shares a number among keys, but this is {keys.type}."
        raise Mistake(keys.place, message, "Give it suits, seats, or the keys of a lookup.")
    return Node("spread", map_of(key, NUMBER), call.place, (total, keys))


def _action_name(formula: Formula, written: syntax.Expression) -> str:
    world = formula.world
    groups = (world.outline.entries["action"], world.question_names)
    name = written.place.text
    if not any(name in group for group in (*groups, world.outline.removed["action"])):
        known = [each for group in groups for each in sorted(group)]
        raise Mistake(
            written.place,
            f"There is no action called {written.place.quoted}.",
            suggest(name, known),
        )
    return name
