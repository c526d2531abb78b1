"""A rulebook compiled to closures. It holds no state, so every table that uses it shares one."""

from __future__ import annotations

from dirtyaces_tui.engine import dealing, effects, lists, operators, reading, search
from dirtyaces_tui.engine.compiler import Compiler, constant
from dirtyaces_tui.engine.forms import Form
from dirtyaces_tui.engine.knowledge import tracer
from dirtyaces_tui.engine.panels import CompiledPanel
from dirtyaces_tui.engine.pieces import EVERYONE, NOBODY, readers_among
from dirtyaces_tui.engine.run import Evaluate
from dirtyaces_tui.language.rulebook import ABSENT, Field, Rulebook

# Importing each is what registers its operations with the compiler.
_OPERATIONS = (dealing, effects, lists, operators, reading, search)


class Program:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        compiler = self.compiler = Compiler(book)
        compile = compiler.compile
        self.bodies = compiler.bodies
        fields = {field for kind in book.kinds.values() for field in kind.fields.values()}
        fields |= set(book.settings.values())
        self.defaults = {field: compile(field.default) for field in fields}
        self.watchers = {field: _watcher(compiler, field) for field in fields}
        self.ranges = {
            field: (compile(field.low), compile(field.high))
            for field in fields
            if field.low is not ABSENT
        }
        self.labels = {
            name: compile(kind.label)
            for name, kind in book.kinds.items()
            if kind.label is not ABSENT
        }
        if "seat" in self.labels:
            self.labels = dict.fromkeys(book.roles, self.labels["seat"]) | self.labels
        # For each kind of thing, the fields that can point at one.
        self.pointers: dict[str, list[tuple[str, Field]]] = {}
        for name, kind in book.kinds.items():
            for field in kind.fields.values() if name != "seat" else ():
                if field.type.innermost.kind == "thing":
                    self.pointers.setdefault(field.type.innermost.name, []).append((name, field))
        self.decks = {
            name: [(compile(part.copies), part) for part in parts]
            for name, parts in book.decks.items()
        }
        asked = (*book.actions.values(), *book.questions.values())
        self.forms = {routine: Form(compiler, routine) for routine in asked}
        self.commands = {routine.name for routine in asked}
        self.watchful_rules = [
            (
                rule,
                None if rule.items is ABSENT else tracer(rule.items, compile(rule.items)),
                compile(rule.condition),
            )
            for rule in book.rules.values()
            if rule.condition is not ABSENT
        ]
        self.panels = [CompiledPanel(compiler, panel) for panel in book.panels.values()]
        self.measures = [(compile(each.label), compile(each.value)) for each in book.measures]
        for routine in (
            *book.steps.values(),
            *book.earlier_steps.values(),
            *book.rules.values(),
            *asked,
        ):
            compiler.body(routine)
        compiler.finish()
        self._actions: dict[tuple[str, str], list[Form]] = {}

    def actions_for(self, role: str, phase: str) -> list[Form]:
        if (role, phase) not in self._actions:
            self._actions[role, phase] = [
                self.forms[action]
                for action in self.book.actions.values()
                if role in (action.roles or (role,)) and phase in (action.phases or (phase,))
            ]
        return self._actions[role, phase]


def _watcher(compiler: Compiler, field: Field) -> Evaluate:
    if field.seen_by is ABSENT:
        return constant(NOBODY if field.is_pile else EVERYONE)
    seats = compiler.compile(field.seen_by)
    return lambda run, frame: readers_among(seats(run, frame))
