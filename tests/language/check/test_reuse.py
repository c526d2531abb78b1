"""What the checker reuses to save time never changes what it finds."""

from random import Random

import pytest

from dirtyaces_tui.language import limits
from dirtyaces_tui.language.check import examples
from dirtyaces_tui.language.checker import load
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.library import sources_of
from dirtyaces_tui.language.parse.parser import parse, reparse
from dirtyaces_tui.language.parse.syntax import within
from dirtyaces_tui.language.rulebook import Routine
from dirtyaces_tui.language.source import Source
from tests.language.mangling import mangled
from tests.support.games import BASE, every_target

TARGETS = every_target()
FILES = list(
    dict.fromkeys(
        each for target in TARGETS for each in sources_of([target.game, *target.variants])
    )
)
FIXTURES = f"""{BASE}
example seated "one player"
  seat ann: player
  let stake = 2
example rich "with chips"
  given seated
  let stake = stake + 1
  set ann.chips = stake
example asked "with a question"
  given rich
  ask ann to pay "Pay?" or skip
    set pot += stake
example "first"
  given rich
  let stake = stake * 2
  expect ann.chips < stake
example "second"
  given asked
  ann: skip
example "third"
  seat bo: player
  given asked
  expect pot = 0
"""


def syntax_or_mistakes(read, source, examples=True):
    try:
        file = read(source, examples=examples)
    except RulesError as error:
        return error.diagnostics
    pieces = within((file.header, file.declarations))
    return [(type(each), each, getattr(each, "place", None)) for each in pieces]


@pytest.mark.parametrize("seed", range(2))
def test_a_file_that_is_edited_over_and_over_reads_as_it_would_afresh(seed):
    random, sound = Random(seed), 0
    for source in random.sample(FILES, 8):
        for _ in range(12):
            edited = Source(source.name, mangled(source.text, random))
            with_examples = random.random() < 0.7
            found = syntax_or_mistakes(reparse, edited, with_examples)
            assert found == syntax_or_mistakes(parse, edited, with_examples)
            if isinstance(found[0], tuple):
                source, sound = edited, sound + 1
    assert 20 < sound < 8 * 12


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("define all = [1,\ndeck]\n", id="a keyword at the margin, inside brackets"),
        pytest.param("step go\n  if yes\n    finish\n\nelse\n  finish\n", id="a stray else"),
        pytest.param('define one = 1\ngame late "Late"\n', id="a late header"),
        pytest.param("define one = 1\ndefine one = 1\n", id="the same text in two places"),
        pytest.param("", id="nothing"),
    ],
)
def test_where_declarations_part_makes_no_difference(text):
    source = Source("odd.rules", text)
    assert syntax_or_mistakes(reparse, source) == syntax_or_mistakes(parse, source)


def examples_or_mistakes(source):
    try:
        book = load([source], examples_of=[source])
    except RulesError as error:
        return error.diagnostics
    return [
        (example.title, node.operation, node.type, node.place, outline(node.value))
        for example in book.examples
        for line in example.lines
        for node in line.walk()
    ]


def outline(value):
    return value.key if isinstance(value, Routine) else getattr(value, "name", value)


def assert_sharing_changes_nothing(text, monkeypatch):
    source = Source("tiny.rules", text)
    shared = examples_or_mistakes(source)
    with monkeypatch.context() as patch:
        patch.setattr(examples._Draft, "_give", examples._Draft.add)
        assert examples_or_mistakes(source) == shared
    return shared


def test_a_shared_fixture_is_as_if_it_were_written_out_each_time(monkeypatch):
    random, sound = Random(1), 0
    for _ in range(150):
        text = BASE + mangled(FIXTURES.removeprefix(BASE), random)
        sound += isinstance(assert_sharing_changes_nothing(text, monkeypatch)[0], tuple)
    assert 10 < sound < 150


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ('example "twice"\n  given rich\n  given seated\n', "already part of this example"),
        (
            'example link0 "start"\n  given seated\n'
            + "".join(
                f'example link{number + 1} "link"\n  given link{number}\n'
                for number in range(limits.NESTING)
            ),
            "already part of this example",
        ),
        (
            'example long "long"\n' + "  set pot = 1\n" * 500 + 'example "a"\n  given long\n' * 60,
            "too much work",
        ),
    ],
    ids=["given twice", "given too deep", "given too often"],
)
def test_a_shared_fixture_counts_towards_the_limits(monkeypatch, more, why):
    assert why in assert_sharing_changes_nothing(FIXTURES + more, monkeypatch)[0].message
