"""Runs one move again, and follows who could have worked out each thing that it did.

The rules are compiled afresh with a watch round each line, and only those that run, so ordinary
play pays nothing. Each answer errs towards secrecy: to read a secret is to depend on it, and a test
of one taints whatever either of its branches could have changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from typing import Any, TypeVar

from dirtyaces_tui.engine.dispatch import makers_for
from dirtyaces_tui.engine.model.pieces import (
    EVERYONE,
    NOBODY,
    Card,
    Pile,
    Readers,
    Thing,
    cards_in,
    readers_among,
)
from dirtyaces_tui.engine.model.state import Frame
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.public.faces import Face
from dirtyaces_tui.engine.runtime.compiler import Body, Compiler
from dirtyaces_tui.engine.runtime.run import Evaluate, Run
from dirtyaces_tui.engine.runtime.secret_trace import tracer
from dirtyaces_tui.engine.sight import Sight
from dirtyaces_tui.language import types
from dirtyaces_tui.language.check.functions import FUNCTIONS
from dirtyaces_tui.language.reach import ANYTHING, PILES, is_telling, reach, refills, written_by
from dirtyaces_tui.language.rulebook import ABSENT, Node, Routine

Key = TypeVar("Key")
# Whether their later children run, and how often, depends on their earlier ones.
_BRANCHES = {"if", "for", "and", "or", "conditional", "where", "cell"}
_BRANCHES |= {name for name, each in FUNCTIONS.items() if each.binds_it}
_CONTROL = {"block", "let", "if", "for", "do", "then"}
_RANDOM = {name for name, each in FUNCTIONS.items() if each.is_random}


class Flow:
    """What one move has given away so far."""

    def __init__(self, sight: Sight, chance: Readers) -> None:
        """`chance` are those who count as knowing how a shuffle or a roll came out."""
        self.sight, self.chance = sight, chance
        # For each routine that ran, who could tell that it would.
        self.foreseen: dict[Routine, Readers] = {}
        # Those who were shown something that they could not have worked out.
        self.shown = NOBODY
        # Those who could learn as much from what did not happen.
        self.hinted = NOBODY
        # For each `ask` that ran, who could tell whom it would ask, and whom it did.
        self.asked: dict[Routine, Readers] = {}
        self.addressed: dict[Routine, Readers] = {}
        self.written: set[str] = set()
        # Who could tell that a routine runs, and who knows its values, by their names.
        self.entries: dict[Routine, Readers] = {}
        self.given: dict[tuple[Routine, str], Readers] = {}
        # Who still knows what a field holds, by its name.
        self.values: dict[str, Readers] = {}
        # Of the line being run: who knows that it is, who knows all that it has read, and from
        # whom a `tell` would not hide that.
        self.sure = self.knowers = EVERYONE
        self.exposed = NOBODY

    def knowers_of(self, name: str) -> Readers:
        return self.values.get(name, EVERYONE) & self.values.get(ANYTHING, EVERYONE)


def narrow(readers: dict[Key, Readers], key: Key, to: Readers) -> None:
    readers[key] = readers.get(key, EVERYONE) & to


def watched(program: Program, flow: Flow) -> Program:
    """The same rules, which note in `flow` what they do."""
    watcher, twin = _Watcher(program, flow), copy(program)
    twin.bodies = _OnDemand(watcher.body)
    twin.defaults = _OnDemand(lambda field: watcher.metered(field.default))
    twin.ranges = {
        field: (watcher.later(field.low), watcher.later(field.high)) for field in program.ranges
    }
    twin.watchful_rules = [
        (
            rule,
            items and tracer(rule.items, watcher.trigger(rule, rule.items)),
            watcher.trigger(rule, rule.condition),
        )
        for rule, items, _ in program.watchful_rules
    ]
    return twin


class _OnDemand(dict[Any, Any]):
    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, self._make(key))


class _Watcher(Compiler):
    def __init__(self, program: Program, flow: Flow) -> None:
        super().__init__(program.book, makers_for(program.actions))
        self.bits, self._flow = program.bits, flow
        self._refills = refills(program.book)
        self._branches: set[Node] = set()
        # Nodes whose value their parent needs to see, and what each last came to.
        self._latest: dict[Node, Any] = {}
        # Piles that are moved whole, which looks at no card.
        self._unread: set[Node] = set()
        self._readers_of_any = cache(flow.sight.of_any)
        self._lines: dict[Node | Routine, list[Node]] = {}

    def later(self, node: Node) -> Evaluate:
        compiled = _OnDemand(self.metered)
        return lambda run, frame: compiled[node](run, frame)

    def body(self, routine: Routine) -> Body:
        if routine not in self.bodies:
            body = self.bodies[routine] = Body(routine)
            body.evaluate = self._routine(routine)
        return self.bodies[routine]

    def trigger(self, rule: Routine, formula: Node) -> Evaluate:
        flow, evaluate = self._flow, self.later(formula)

        def trigger(run: Run, frame: Frame) -> Any:
            flow.knowers = EVERYONE
            value = evaluate(run, frame)
            narrow(flow.entries, rule, flow.knowers)
            self._might_run(run, rule, flow.knowers)
            flow.knowers = EVERYONE
            return value

        return trigger

    def compile(self, node: Node) -> Evaluate:
        operation, children = node.operation, node.children
        if operation in _BRANCHES:
            self._branches.update(children[1:])
        if operation == "move" and children[0].operation in ("cards", "deck"):
            self._unread.add(children[0])
        elif operation in ("field", "move", "shuffle", "text", "ask") or is_telling(node):
            self._latest.update(dict.fromkeys(children))
        evaluate = super().compile(node)
        if node.type == types.NOTHING:
            evaluate = evaluate if operation == "block" else self._line(node, evaluate)
        else:
            evaluate = self._formula(node, evaluate)
        if node in self._latest:
            evaluate = self._kept(node, evaluate)
        return self._branch(evaluate) if node in self._branches else evaluate

    def _kept(self, node: Node, evaluate: Evaluate) -> Evaluate:
        def kept(run: Run, frame: Frame) -> Any:
            value = self._latest[node] = evaluate(run, frame)
            return value

        return kept

    def _branch(self, evaluate: Evaluate) -> Evaluate:
        flow = self._flow

        def branch(run: Run, frame: Frame) -> Any:
            sure = flow.sure
            flow.sure &= flow.knowers
            value = evaluate(run, frame)
            flow.sure = sure
            return value

        return branch

    def _routine(self, routine: Routine) -> Evaluate:
        flow, compiled = self._flow, _OnDemand(self.compile)
        variables = {*routine.parameters, *routine.exported()} if routine.kind != "define" else ()

        def enter(run: Run, frame: Frame) -> Any:
            sure = flow.sure
            flow.sure &= flow.entries.get(routine, EVERYONE)
            if routine in self._refills:
                flow.sure &= flow.knowers
            flow.foreseen[routine] = flow.foreseen.get(routine, NOBODY) | flow.sure
            for variable in variables:
                known = flow.knowers & flow.given.get((routine, variable.name), EVERYONE)
                if knowledge := frame.get(f"?{variable.key}"):
                    known &= knowledge.readers(run, cards_in(frame[variable.key]))
                frame[f"!{variable.key}"] = known
                for rule in routine.after:
                    narrow(flow.given, (rule, variable.name), known)
            for rule in routine.after:
                narrow(flow.entries, rule, flow.sure)
            value = compiled[routine.body](run, frame)
            flow.sure = sure
            return value

        return enter

    def _formula(self, node: Node, evaluate: Evaluate) -> Evaluate:
        flow, marks, after = self._flow, _marks(node), self._after_reading(node)
        if not (marks or after):
            return evaluate

        def formula(run: Run, frame: Frame) -> Any:
            for mark in marks:
                flow.knowers &= frame.get(mark, EVERYONE)
            value = evaluate(run, frame)
            if after:
                flow.knowers &= after(run, value)
            return value

        return formula

    def _after_reading(self, node: Node) -> Callable[[Run, Any], Readers] | None:
        """Who knows what this formula took from the state, given its value."""
        flow, operation = self._flow, node.operation

        def field(run: Run, value: Any) -> Readers:
            name, owner = node.value.name, self._latest[node.children[0]]
            known = flow.knowers_of(PILES if node.value.is_pile else name)
            if type(owner) is Face:
                return NOBODY
            if type(owner) is Card:
                known &= flow.sight.of_cards([owner])
            if self.is_secret(node.value):
                now = run.field_readers(owner.kind.fields[name], owner)
                flow.exposed |= now
                known &= flow.sight.of_field(owner, name, now)
            return known & faces(run, value) if node.value.holds_cards else known

        def faces(run: Run, value: Any) -> Readers:
            cards = value.cards if type(value) is Pile else run.cards_in(value, node.place)
            run.spend(len(cards) // 16, node.place)
            return flow.sight.of_cards(cards)

        def text(run: Run, value: Any) -> Readers:
            parts = (self._latest[part] for part in node.children)
            return faces(run, [card for part in parts for card in _held(part)])

        def on_purpose(run: Run, value: Any) -> Readers:
            flow.exposed = EVERYONE
            return EVERYONE if operation == "peek" else NOBODY

        if operation == "field":
            return field
        if operation == "setting":
            return lambda run, value: flow.knowers_of(node.value.name)
        if operation == "every_thing":
            return lambda run, value: flow.knowers_of(ANYTHING)
        if operation in ("cards", "flat", "deck") and node not in self._unread:
            return faces
        if operation == "text":
            return text
        if operation in ("peek", "can"):
            return on_purpose
        return (lambda run, value: flow.chance) if operation in _RANDOM else None

    def _line(self, node: Node, evaluate: Evaluate) -> Evaluate:
        flow, marks = self._flow, _marks(node)

        def line(run: Run, frame: Frame) -> None:
            outer, flow.knowers, flow.exposed = flow.knowers, EVERYONE, NOBODY
            for mark in marks:
                flow.knowers &= frame.get(mark, EVERYONE)
            changes = len(run.old_fields)
            evaluate(run, frame)
            if node.operation in _CONTROL:
                self._after_control(run, frame, node)
            else:
                self._after_effect(run, node, run.old_fields[changes:])
            flow.knowers = outer

        return line

    def _after_control(self, run: Run, frame: Frame, node: Node) -> None:
        flow = self._flow
        if node.operation == "let":
            frame[f"!{node.value}"] = flow.knowers
        elif node.operation == "then":
            narrow(flow.entries, node.value, flow.sure)
            for parameter in node.value.parameters:
                narrow(flow.given, (node.value, parameter.name), flow.knowers)
        elif node.operation != "do":
            self._might_run(run, node, flow.knowers)

    def _after_effect(self, run: Run, node: Node, changes: list[tuple[Any, str, Any]]) -> None:
        flow, audience = self._flow, EVERYONE
        known = flow.sure & flow.knowers
        if is_telling(node):
            if node.operation in ("tell", "reveal") and node.children[1:]:
                audience = readers_among(self._latest[node.children[1]])
            exposed = EVERYONE if node.operation == "reveal" else flow.exposed
            known = flow.sure & (flow.knowers | ~exposed)
            if _has_computed_audience(node):
                flow.hinted |= ~flow.knowers
        elif node.operation == "set" and self.is_secret(node.children[0].container().value):
            fields, name, _ = changes[-1]
            owners = run.state.owners()
            run.spend(len(owners) // 8, node.place)
            owner = next((each for each in owners if each.fields is fields), None)
            if isinstance(owner, Thing):
                audience = run.field_readers(owner.kind.fields[name], owner)
        elif node.operation == "move" and _names_faces(self._latest.get(node.children[0])):
            # The pile that such a card leaves shows where it lay.
            known = NOBODY
        elif node.operation == "shuffle":
            flow.sight = flow.sight.without(self._latest[node.children[0]].cards)
        elif node.operation == "ask":
            narrow(flow.asked, node.value, known)
            seats = readers_among(list(self._latest[node.children[0]]))
            flow.addressed[node.value] = flow.addressed.get(node.value, NOBODY) | seats
            audience = seats if node.value.is_secret else EVERYONE
        flow.shown |= audience & ~known
        if name_written := written_by(node):
            flow.written.add(name_written)
            narrow(flow.values, name_written, known)

    def _might_run(self, run: Run, root: Node | Routine, knowers: Readers) -> None:
        """Whatever it changes or leaves alone now depends on what only the knowers know."""
        if knowers == EVERYONE:
            return
        flow, place = self._flow, root.place
        if root not in self._lines:
            nodes, _ = reach(self.book, [root])
            run.spend(len(nodes) // 8, place)
            self._lines[root] = [
                each
                for each in nodes
                if each.type == types.NOTHING and each.operation not in _CONTROL
            ]
        run.spend(len(self._lines[root]) // 4, place)
        for node in self._lines[root]:
            if name := written_by(node):
                narrow(flow.values, name, knowers)
            is_hidden = (
                node.operation == "set" and node.children[0].container().value.seen_by is not ABSENT
            )
            flow.hinted |= ~knowers & (self._readers_of_any(name or "") if is_hidden else EVERYONE)


def _marks(node: Node) -> list[str]:
    """Where a frame says who knows its variables. An operation may read its children's itself."""
    near = (node,) if node.operation == "apply" else (node, *node.children)
    return [f"!{each.value}" for each in near if each.operation == "variable"]


def _has_computed_audience(node: Node) -> bool:
    """Whether whom a line is told to is worked out, and not merely named."""
    parts = (each for child in node.children[1:] for each in child.walk())
    return any(each.operation in ("field", "apply") for each in parts)


def _held(value: Any) -> Iterable[Card]:
    if type(value) is dict:
        return [card for each in value.values() for card in _held(each)]
    return value.cards if type(value) is Pile else ()


def _names_faces(cards: list[Any] | None) -> bool:
    return any(type(card) is Face for card in cards or ())
