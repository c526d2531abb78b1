"""How far the parser reads past a mistake depends on its kind, and never on its words."""

import pytest

from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.parse.parser import parse
from dirtyaces_tui.language.source import Source


def wrong_lines(first):
    with pytest.raises(RulesError) as raised:
        parse(Source("a.rules", f"step one\n  {first}\n  shuffle deck\n  set pot == 2\n"))
    return [each.place.line for each in raised.value.diagnostics]


@pytest.mark.parametrize("name", ["pot", "indentured"])
def test_it_reads_on_whatever_the_fix_quotes(name):
    assert wrong_lines(f"{name} = 1") == [2, 4]


@pytest.mark.parametrize("line", ["end", "if yes then set pot = 1", "set pot = 1 if yes"])
def test_it_stops_where_the_fix_is_to_indent(line):
    assert wrong_lines(line) == [2]
