"""`dirtyaces simulate`: runs it with a progress bar, and lays out what was found."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import partial

from attrs import evolve
from rich.console import Console, JustifyMethod
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.moves.literals import read_settings
from dirtyaces_tui.engine.setup import usual_roles
from dirtyaces_tui.english import counted
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.workshop.simulate.playout import Conditions
from dirtyaces_tui.workshop.simulate.simulation import Estimate, Simulation, program_for, simulate
from dirtyaces_tui.workshop.targets import Target

_BAR_WIDTH = 20
_MOST_PROBLEMS = 5


def simulate_and_report(
    target: Target,
    seeds: range,
    conditions: Conditions,
    settings: dict[str, str],
    jobs: int,
    as_json: bool,
) -> Simulation:
    """Returns the runs of the rules that were asked for, and not those they were compared with."""
    program = program_for(target)
    usual_roles(program.book, conditions.players)
    chosen = read_settings(Game.new(program, "").reading_as(None), settings)
    conditions = evolve(conditions, settings=chosen, keeps_story=len(seeds) == 1 and not as_json)
    plans = [(target, conditions)]
    if target.variants and len(seeds) > 1 and (plain := _without_variants(target, conditions)):
        plans.append(plain)
    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task("Playing", total=len(seeds) * len(plans))
        advance = partial(progress.advance, task)
        main, *baseline = (simulate(rules, seeds, how, jobs, advance) for rules, how in plans)
    if as_json:
        extra = {"without_variants": baseline[0].as_json()} if baseline else {}
        print(json.dumps(main.as_json() | extra))
    else:
        _report(Console(highlight=False, markup=False, emoji=False), main, baseline)
    return main


def _without_variants(target: Target, conditions: Conditions) -> tuple[Target, Conditions] | None:
    """The plain game to compare with, if it has measures. Only they count, so it has no audit."""
    plain = Target(target.game)
    try:
        book = program_for(plain).book
    except RulesError:
        return None
    seats = [role.most for role in book.roles.values() if not role.runs_table]
    players = conditions.players and min(conditions.players, sum(seats))
    return (plain, evolve(conditions, fast=True, players=players)) if book.measures else None


def _report(console: Console, main: Simulation, baseline: Sequence[Simulation]) -> None:
    say = partial(console.print, soft_wrap=True)
    for line in main.story:
        say(line)
    endings = main.endings
    leaks = counted(endings["leak"], "leak") if main.is_audited else "leaks not looked for"
    say(f"{main.title}: {counted(main.runs, 'run')}, {main.moves:,} moves", style="bold")
    say(
        f"{endings['finished']} finished, {counted(endings['fault'], 'fault')}, "
        f"{endings['stuck']} stuck, {leaks}. "
        f"{main.moves_per_second:,.0f} moves a second."
    )
    for first, count in list(main.problems.values())[:_MOST_PROBLEMS]:
        again = f"To see it: --runs 1 --seed {first.seed}"
        say(f"\n{first.ending.capitalize()} in {counted(count, 'run')}. {again}", style="bold red")
        say(first.problem)
    for note in main.notes:
        say(f"\n{note}")
    if main.measures:
        say()
        console.print(_measures([*baseline, main], console))
    if main.variants_never_ran:
        console.print(f"\nNever ran, of the variants' own: {', '.join(main.variants_never_ran)}.")
    if main.never_ran:
        console.print(f"\nNever ran: {', '.join(main.never_ran)}.")


def _measures(simulations: list[Simulation], console: Console) -> Table:
    # A bar that is cut short misleads, so on a narrow screen it is drawn smaller.
    width = _BAR_WIDTH if console.width >= 100 else _BAR_WIDTH // 2
    table = Table(box=None, pad_edge=False, caption_justify="left")
    sides = ["without", "with"] if len(simulations) > 1 else [""]
    for heading in ("Measure", "", "", "Mean", "95% interval", "Runs"):
        justify: JustifyMethod = "left" if heading in ("Measure", "") else "right"
        table.add_column(heading, justify=justify, no_wrap=heading != "Measure")
    labels = {label for simulation in simulations for label in simulation.measures}
    for label in sorted(labels, key=_naturally):
        estimates = [simulation.measures.get(label) for simulation in simulations]
        present = [each for each in estimates if each]
        scale = 1.0 if present[0].is_share else max(abs(each.high) for each in present) or 1.0
        apart = len(present) == 2 and max(e.low for e in present) > min(e.high for e in present)
        for index, (side, estimate) in enumerate(zip(sides, estimates, strict=True)):
            starred = f"{side} *" if apart and index else side
            cells = _cells(estimate, scale, width, console.options.ascii_only) if estimate else []
            table.add_row(Text("" if index else label), starred, *cells)
        if apart:
            table.caption = "* The intervals do not overlap: the variant makes a real difference."
    return table


def _cells(estimate: Estimate, scale: float, width: int, ascii_only: bool) -> list[Text]:
    solid, doubt = "#-" if ascii_only else "█░"
    sure, reach = (round(width * max(0.0, end) / scale) for end in (estimate.mean, estimate.high))
    style = ".1%" if estimate.is_share else ".2f"
    return [
        Text((solid * sure + doubt * (reach - sure)).ljust(width), style="cyan"),
        Text(f"{estimate.mean:{style}}"),
        Text(f"{estimate.low:{style}} to {estimate.high:{style}}"),
        Text(str(estimate.runs)),
    ]


def _naturally(label: str) -> list[str]:
    return [part.zfill(15) if part.isdigit() else part for part in re.split(r"(\d+)", label)]
