"""`dirtyaces`. Each command imports what it needs, so that checking a file starts quickly."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

_variants = click.option(
    "--with", "variants", multiple=True, metavar="VARIANT", help="A variant's name or path."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dirtyaces-tui")
def main() -> None:
    """Play, write and test card-driven story games. To host a table, run dirtyaces-server."""


@main.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_variants
def check(paths: tuple[str, ...], variants: tuple[str, ...]) -> None:
    """Look for mistakes in rule files, or folders of them."""
    _check(paths, variants, run_examples=False)


@main.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_variants
def test(paths: tuple[str, ...], variants: tuple[str, ...]) -> None:
    """Check rule files, and run their examples."""
    _check(paths, variants, run_examples=True)


@main.command()
@click.argument("game", metavar="GAME_OR_PATH")
@_variants
@click.option("--runs", type=click.IntRange(1), default=200, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="The first run's seed.")
@click.option("--players", type=int, help="How many sit, beside whoever runs the table.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change a setting.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--fast", is_flag=True, help="Skip the audit for leaks, and the log.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, help="How many cores to use.")
def simulate(
    game: str,
    variants: tuple[str, ...],
    runs: int,
    seed: int,
    players: int | None,
    settings: tuple[str, ...],
    as_json: bool,
    fast: bool,
    jobs: int,
) -> None:
    """Have bots play, to find faults and to see what a variant does to a game.

    With --runs 1 it prints the whole story of that run.
    """
    from dirtyaces_tui.workshop.playout import Conditions
    from dirtyaces_tui.workshop.reporting import simulate_and_report
    from dirtyaces_tui.workshop.targets import Desk

    typed = {each.partition("=")[0]: each.partition("=")[2] for each in settings}
    with _explained():
        target, conditions = Desk().one(game, variants), Conditions(players=players, fast=fast)
        simulate_and_report(target, range(seed, seed + runs), conditions, typed, jobs, as_json)


@contextmanager
def _explained() -> Iterator[None]:
    from dirtyaces_tui.engine.errors import Fault, Refusal
    from dirtyaces_tui.language.diagnostics import Diagnostic, RulesError
    from dirtyaces_tui.language.library import NotFound

    try:
        yield
    except (NotFound, RulesError, Refusal) as error:
        sys.exit(str(error))
    except Fault as fault:
        sys.exit(Diagnostic(fault.place, fault.message, fault.fix).render())


def _check(paths: tuple[str, ...], variants: tuple[str, ...], run_examples: bool) -> None:
    from dirtyaces_tui.workshop.checking import check

    report = check(paths, variants, run_examples=run_examples)
    click.echo(str(report))
    sys.exit(1 if report.problems else 0)
