"""Formulas over lists, and the built-in functions."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from dirtyaces_tui.engine.model import chance
from dirtyaces_tui.engine.model.pieces import Card, Pile, size_of
from dirtyaces_tui.engine.model.poker import best_poker, poker
from dirtyaces_tui.engine.model.state import Frame
from dirtyaces_tui.engine.public.errors import Fault, past_limit
from dirtyaces_tui.engine.runtime.compiler import Compiler, compiles, weight_of
from dirtyaces_tui.engine.runtime.run import Evaluate, Run
from dirtyaces_tui.language import limits
from dirtyaces_tui.language.rulebook import Node

_SIMPLE: dict[str, Callable[[Any], Any]] = {
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "alone": lambda item: [] if item is None else [item],
}
# As in a spreadsheet, the least and the most of nothing are 0.
_THROUGH_ALL: dict[str, Callable[[Any], Any]] = {
    "min": lambda numbers: min(numbers, default=0),
    "max": lambda numbers: max(numbers, default=0),
    "values": lambda entries: list(entries.values()),
    "present": lambda items: [item for item in items if item is not None],
}


def bounded(run: Run, items: list[Any], node: Node) -> list[Any]:
    if len(items) > limits.LIST_LENGTH:
        raise past_limit(node.place, "items in a list", limits.LIST_LENGTH)
    run.spend(len(items) // 8, node.place)
    return items


def _paid_for(evaluate: Evaluate, node: Node) -> Evaluate:
    """Lists can share their items, so one of lists or texts is vast at little cost to make."""
    if node.type.item.kind not in ("list", "map", "text"):
        return evaluate

    def paid_for(run: Run, frame: Frame) -> Any:
        items = evaluate(run, frame)
        run.spend(size_of(items), node.place)
        return items

    return paid_for


@compiles(*_SIMPLE)
def _simple(compiler: Compiler, node: Node) -> Evaluate:
    (value,), work = compiler.children(node), _SIMPLE[node.operation]
    return lambda run, frame: work(value(run, frame))


@compiles(*_THROUGH_ALL)
def _through_all(compiler: Compiler, node: Node) -> Evaluate:
    (value,), work = compiler.children(node), _THROUGH_ALL[node.operation]
    return lambda run, frame: work(bounded(run, value(run, frame), node))


@compiles("sum")
def _sum(compiler: Compiler, node: Node) -> Evaluate:
    (numbers,) = compiler.children(node)

    def add_up(run: Run, frame: Frame) -> int:
        total: int = sum(bounded(run, numbers(run, frame), node))
        if abs(total) > limits.NUMBER:
            raise past_limit(node.place, "for a number", limits.NUMBER)
        return total

    return add_up


@compiles("count")
def _count(compiler: Compiler, node: Node) -> Evaluate:
    if node.children[0].operation == "cards":
        (pile,) = compiler.children(node.children[0])
        return lambda run, frame: len(pile(run, frame).cards)
    (items,) = compiler.children(node)
    return lambda run, frame: len(items(run, frame))


@compiles("list")
def _list(compiler: Compiler, node: Node) -> Evaluate:
    items = compiler.children(node)
    return _paid_for(lambda run, frame: [item(run, frame) for item in items], node)


@compiles("item")
def _item(compiler: Compiler, node: Node) -> Evaluate:
    items_of, position_of = compiler.children(node)

    def item(run: Run, frame: Frame) -> Any:
        items, position = items_of(run, frame), position_of(run, frame)
        return items[position - 1] if 1 <= position <= len(items) else None

    return item


@compiles("take")
def _take(compiler: Compiler, node: Node) -> Evaluate:
    items, count = compiler.children(node)
    return lambda run, frame: bounded(run, items(run, frame)[: max(0, count(run, frame))], node)


@compiles("joined")
def _joined(compiler: Compiler, node: Node) -> Evaluate:
    left, right = compiler.children(node)
    return _paid_for(
        lambda run, frame: bounded(run, left(run, frame) + right(run, frame), node), node
    )


@compiles("range")
def _range(compiler: Compiler, node: Node) -> Evaluate:
    low, high = compiler.children(node)

    def numbers(run: Run, frame: Frame) -> list[int]:
        every = range(low(run, frame), high(run, frame) + 1)
        return bounded(run, list(every[: limits.LIST_LENGTH + 1]), node)

    return numbers


@compiles("where", "map", "any", "all", "best")
def _each(compiler: Compiler, node: Node) -> Evaluate:
    items_of, formula = compiler.children(node)
    key, weight, place = node.value, weight_of(node.children[1]), node.place

    def where(run: Run, frame: Frame) -> list[Any]:
        items, kept = items_of(run, frame), []
        run.spend(weight * len(items), place)
        for item in items:
            frame[key] = item
            if formula(run, frame):
                kept.append(item)
        return kept

    def mapped(run: Run, frame: Frame) -> list[Any]:
        items, results = items_of(run, frame), []
        run.spend(weight * len(items), place)
        for item in items:
            frame[key] = item
            results.append(formula(run, frame))
        return results

    deciding = node.operation == "any"

    def any_or_all(run: Run, frame: Frame) -> bool:
        items = items_of(run, frame)
        run.spend(weight * len(items), place)
        for item in items:
            frame[key] = item
            if formula(run, frame) is deciding:
                return bool(deciding)
        return not deciding

    def best(run: Run, frame: Frame) -> Any:
        items, found, highest = items_of(run, frame), None, None
        run.spend(weight * len(items), place)
        for item in items:
            frame[key] = item
            score = formula(run, frame)
            if highest is None or score > highest:
                found, highest = item, score
        return found

    if node.operation == "map":
        return _paid_for(mapped, node)
    each = {"where": where, "best": best}.get(node.operation, any_or_all)
    return _matching(compiler, node, items_of, each) or each


def _matching(
    compiler: Compiler, node: Node, items_of: Evaluate, each: Evaluate
) -> Evaluate | None:
    """A quick way for the commonest test of all, as in `hand where it.suit is led`."""
    test = node.children[1]
    if node.operation not in ("where", "any") or test.operation != "same":
        return None
    fact, wanted = test.children
    if fact.operation != "card_fact" or fact.children[0].value != node.value:
        return None
    is_plain = fact.children[0].operation == "variable" and node.children[0].operation == "cards"
    if not is_plain or node.value in wanted.variables():
        return None
    fact_of, wanted_of = attrgetter(fact.value), compiler.compile(wanted)
    weight, is_where = weight_of(test), node.operation == "where"

    def matching(run: Run, frame: Frame) -> Any:
        if run.traced is not None:
            return each(run, frame)
        cards = items_of(run, frame)
        run.spend(weight * len(cards), node.place)
        value = wanted_of(run, frame) if cards else None
        if is_where:
            return [card for card in cards if fact_of(card) == value]
        return value in map(fact_of, cards)

    return matching


def _looks_for(run: Run, sought: Any, items: list[Any], node: Node) -> None:
    """Whoever sees a card knows which lists hold it. To find a face, each card must be seen."""
    is_large = isinstance(sought, (list, dict, str))
    run.spend(len(items) * (size_of(sought) if is_large else 1) // 4, node.place)
    if run.traced is not None:
        run.traced += (
            [sought] if type(sought) is Card else run.cards_in([sought, items], node.place)
        )


@compiles("among", "position")
def _among(compiler: Compiler, node: Node) -> Evaluate:
    sought_of, items_of = compiler.children(node)
    wants_position = node.operation == "position"

    def among(run: Run, frame: Frame) -> Any:
        sought, items = sought_of(run, frame), items_of(run, frame)
        _looks_for(run, sought, items, node)
        if not wants_position:
            return sought in items
        return items.index(sought) + 1 if sought in items else None

    return among


@compiles("next")
def _next(compiler: Compiler, node: Node) -> Evaluate:
    current_of, items_of = compiler.children(node)

    def following(run: Run, frame: Frame) -> Any:
        current, items = current_of(run, frame), items_of(run, frame)
        _looks_for(run, current, items, node)
        after = items.index(current) + 1 if current in items else 0
        return items[after % len(items)] if items else None

    return following


@compiles("without")
def _without(compiler: Compiler, node: Node) -> Evaluate:
    items_of, unwanted_of = compiler.children(node)

    def without(run: Run, frame: Frame) -> list[Any]:
        items, unwanted = items_of(run, frame), unwanted_of(run, frame)
        run.spend(len(items) + len(unwanted), node.place)
        for sought in unwanted:
            _looks_for(run, sought, items, node)
        return [item for item in items if item not in unwanted]

    return without


@compiles("distinct")
def _distinct(compiler: Compiler, node: Node) -> Evaluate:
    (items_of,) = compiler.children(node)

    def distinct(run: Run, frame: Frame) -> list[Any]:
        kept: list[Any] = []
        for item in items_of(run, frame):
            run.fuel -= 1
            _looks_for(run, item, kept, node)
            if item not in kept:
                kept.append(item)
        return kept

    return distinct


@compiles("flat")
def _flat(compiler: Compiler, node: Node) -> Evaluate:
    (items_of,) = compiler.children(node)

    def gather(run: Run, value: Any, found: list[Any]) -> list[Any]:
        run.spend(len(value) + 1, node.place)
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) is Pile:
                run.spend(len(item.cards) // 4, node.place)
                found += run.visible(item)
            elif isinstance(item, list | dict):
                gather(run, item, found)
            elif item is not None:
                found.append(item)
        return found

    return lambda run, frame: bounded(run, gather(run, items_of(run, frame), []), node)


@compiles("shuffled")
def _shuffled(compiler: Compiler, node: Node) -> Evaluate:
    (items,) = compiler.children(node)
    return lambda run, frame: shuffle(run, items(run, frame), node)


def shuffle(run: Run, items: list[Any], node: Node) -> list[Any]:
    run.spend(len(items) + 10, node.place)
    run.state.shuffles += 1
    return chance.shuffled(items, run.state.seed, run.state.shuffles)


@compiles("spread")
def _spread(compiler: Compiler, node: Node) -> Evaluate:
    total_of, keys_of = compiler.children(node)
    every_key = node.type.key.members

    def spread(run: Run, frame: Frame) -> dict[Any, int]:
        given = bounded(run, keys_of(run, frame), node)
        keys = [key for key in dict.fromkeys(given) if key is not None]
        run.spend(len(given) // 2 + len(every_key), node.place)
        share, extra = divmod(total_of(run, frame), len(keys) or 1)
        shares = {key: share + (index < extra) for index, key in enumerate(keys)}
        return dict.fromkeys(every_key, 0) | shares

    return spread


@compiles("poker", "best_poker")
def _poker(compiler: Compiler, node: Node) -> Evaluate:
    (cards_of,), picks = compiler.children(node), node.operation == "best_poker"

    def rank(run: Run, frame: Frame) -> Any:
        cards = [card for card in cards_of(run, frame) if card is not None]
        run.spend(10 + 2 * len(cards), node.place)
        if run.traced is not None:
            run.traced += run.cards_in(cards, node.place)
        if len(cards) > 5 and not picks:
            message = "`poker` ranks at most five cards, and is given more here."
            raise Fault(node.place, message, "Pick five first: `poker(best_poker(cards))`.")
        return run.recall((node.operation, *cards), judge, {"cards": cards})

    def judge(run: Run, frame: Frame) -> Any:
        return list(best_poker(frame["cards"])) if picks else poker(frame["cards"])

    return rank
