"""`dirtyaces check` and `dirtyaces test`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import define, field

from dirtyaces_tui.engine.examples import run_examples as results_of
from dirtyaces_tui.engine.game import compile_rules
from dirtyaces_tui.english import counted
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.library import Listing, NotFound
from dirtyaces_tui.language.notes.open_asks import open_asks
from dirtyaces_tui.language.notes.texts import blank_notes, rename_notes
from dirtyaces_tui.language.source import Place
from dirtyaces_tui.workshop.targets import Desk


@define
class Report:
    passed: list[str] = field(factory=list)
    problems: list[str] = field(factory=list)
    notes: list[str] = field(factory=list)
    summary: str = ""

    def __str__(self) -> str:
        parts = ["\n".join(self.passed), *self.notes, *self.problems, self.summary]
        return "\n\n".join(part for part in parts if part)


def check(
    names: Sequence[str], variants: Sequence[str] = (), *, run_examples: bool = False
) -> Report:
    report, desk = Report(), Desk()
    try:
        targets = desk.targets(names, variants)
    except (NotFound, RulesError) as error:
        return Report(problems=[str(error)])
    diagnostics = list(desk.problems)
    broken: set[Listing] = set()
    passes = 0
    blanks: list[Place] = []
    notes: list[str] = []
    for target in sorted(targets, key=lambda target: bool(target.variants)):
        if target.game in broken:
            continue
        try:
            program = compile_rules(target.load(examples=True), playable=run_examples)
        except RulesError as error:
            diagnostics += error.diagnostics
            if not target.variants:
                broken.add(target.game)
            continue
        notes += [note.render() for note in open_asks(program.book).values()]
        notes += rename_notes(program.book.idle_renames)
        examples = program.book.examples if run_examples else []
        failures = [why for why in results_of(program, examples, blanks=blanks) if why]
        report.problems += failures
        passes += len(examples) - len(failures)
        if not failures:
            verdict = (
                f"{counted(len(examples), 'example')} passed" if run_examples else "no mistakes"
            )
            report.passed.append(f"{target.title}: {verdict}")
    report.notes = [*dict.fromkeys(notes), *blank_notes(blanks)]
    if report.problems:
        report.summary = f"{counted(len(report.problems), 'example')} failed, {passes} passed."
    if diagnostics:
        error_report = RulesError(diagnostics)
        report.problems.insert(0, str(error_report))
        report.summary = (
            f"{counted(len(error_report.diagnostics), 'mistake')}. {report.summary}".strip()
        )
    return report
