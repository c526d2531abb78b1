"""Checks one `choose` line."""

from __future__ import annotations

from attrs import evolve

from dirtyaces_tui.language import types
from dirtyaces_tui.language.check.coercion import one_or_many
from dirtyaces_tui.language.check.expressions import ExpressionChecker
from dirtyaces_tui.language.check.scope import Scope
from dirtyaces_tui.language.check.statements import made, stored
from dirtyaces_tui.language.diagnostics import Mistake
from dirtyaces_tui.language.parse import syntax
from dirtyaces_tui.language.rulebook import ABSENT, Choice, Node, Variable
from dirtyaces_tui.language.source import Place
from dirtyaces_tui.language.types import NUMBER, Type, list_of


def check_choice(written: syntax.Choose, scope: Scope) -> Node:
    formula = ExpressionChecker(scope)
    if written.type is None:
        choice = _from_list(written, formula)
    else:
        choice = choice_of_type(written.name, written.type, formula)
    if choice.shape == "one" and choice.per is ABSENT and _is_none(written.default):
        item = choice.item.or_none
        choice = evolve(choice, item=item, variable=evolve(choice.variable, type=item))
    type, default = choice.variable.type, ABSENT
    if written.default is not None:
        purpose = f"The default of `{written.name}`"
        if type.kind == "list":
            default = one_or_many(formula.check(written.default, type), type.item, purpose)
        else:
            wanted = type if type.is_collection else type.or_none
            default = stored(formula, written.default, wanted, purpose)
    choice = evolve(choice, variable=scope.bind(written.name, type), default=default)
    parts = (choice.options, choice.low, choice.high, choice.default, choice.per)
    return made("choose", written.place, *parts, value=choice)


def _is_none(written: syntax.Expression | None) -> bool:
    return isinstance(written, syntax.Variable) and written.name == "none"


def choice_of_type(name: str, written: syntax.TypeName, formula: ExpressionChecker) -> Choice:
    type = formula.world.written_type(written)
    one = type.item if type.kind == "map" else type
    item, place = one.item if one.kind == "list" else one, written.place
    choice = Choice(Variable(name, name, type), item.kind, item, place, is_list=one.kind == "list")
    if type.kind == "map":
        choice = evolve(choice, per=every(type.key, place))
    if written.low is not None and written.high is not None:
        low, high = (formula.want(end, NUMBER, "A range") for end in (written.low, written.high))
        if item.optional:
            numbers = Node("range", list_of(NUMBER), place, (low, high))
            return evolve(choice, shape="one", options=numbers)
        return evolve(choice, low=low, high=high)
    if item.kind in ("number", "text", "flag"):
        return choice
    if item.kind in ("pile", "poker_hand"):
        message = f"There is no list of every {item.noun} to choose from."
        raise Mistake(place, message, f"Write `choose {name} from` and then a list.")
    shape = "several" if choice.is_list else "one"
    return evolve(choice, shape=shape, options=every(item, place), is_list=False)


def every(type: Type, place: Place) -> Node:
    """The list of all values of a type."""
    type = type.present
    if type.kind == "symbol":
        return Node("constant", list_of(type), place, value=list(type.members))
    return Node(f"every_{type.kind}", list_of(type), place, value=type.name)


def _from_list(written: syntax.Choose, formula: ExpressionChecker) -> Choice:
    assert written.options is not None
    options = formula.items(written.options, "`from`")
    item = options.type.item.present
    if item.kind in ("list", "map", "nothing", "none", "poker_hand"):
        message = f"A choice is made among single things, but this is {options.type}."
        raise Mistake(options.place, message, "`flat` makes one list of several.")
    if options.type.item.optional:
        options = Node("present", list_of(item), options.place, (options,))
    variable = Variable(written.name, written.name, item)
    if written.least is None or written.most is None:
        return Choice(variable, "one", item, written.place, options)
    low, high = (formula.want(end, NUMBER, "How many") for end in (written.least, written.most))
    variable = evolve(variable, type=types.list_of(item))
    return Choice(variable, "several", item, written.place, options, low, high)
