"""Runs the examples of an uploaded file, so that its sender hears of one that fails."""

from __future__ import annotations

import re
import time

from dirtyaces_tui.engine.examples import run_example
from dirtyaces_tui.engine.game import compile_rules
from dirtyaces_tui.language.checker import load
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.library import Listing

# The table waits meanwhile, and a stranger's file can hold any amount of work.
SECONDS = 3.0
_ADVICE = "`dirtyaces test` says more."


def remark_on_examples(game: Listing, listing: Listing) -> str:
    """A sentence to follow another, or "". As in `dirtyaces test`, no other variant is on."""
    if not re.search(r"^[ \t]*(replace +)?example\b", listing.sources[0].text, re.MULTILINE):
        return ""
    own = listing.sources
    parts = (game.sources, own) if listing.base else (own, ())
    try:
        program = compile_rules(load(*parts, examples_of=own))
    except RulesError as error:
        first = error.diagnostics[0]
        return f" Its examples cannot run. {first.place}: {first.message}"
    deadline = time.monotonic() + SECONDS

    def check_time() -> None:
        if time.monotonic() >= deadline:
            raise TimeoutError

    try:
        for example in program.book.examples:
            check_time()
            if run_example(program, example, before_line=check_time):
                return f' Its example "{example.title[:80]}" fails: {_ADVICE}'
    except TimeoutError:
        return f" There was no time to run all its examples: {_ADVICE}"
    return ""
