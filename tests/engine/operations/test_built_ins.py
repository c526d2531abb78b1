"""No built-in function or widget lacks its record. That each has a meaning, mypy sees to."""

from typing import get_args

from dirtyaces_tui.language.check.functions import FUNCTIONS
from dirtyaces_tui.language.vocabulary import WIDGETS, FunctionName, WidgetKind


def test_each_built_in_has_a_record_that_shows_how_to_call_it():
    assert set(FUNCTIONS) == set(get_args(FunctionName))
    for name, built_in in FUNCTIONS.items():
        assert built_in.usage.startswith(f"{name}(")


def test_each_widget_has_a_sample_that_shows_how_to_write_it():
    assert {sample.split()[0] for sample in WIDGETS.values()} == set(get_args(WidgetKind))
