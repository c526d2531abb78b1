"""The benchmarks borrow from tests/support, so nothing may be borrowed back."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def files_importing(module, folder):
    statement = re.compile(rf"^\s*(?:from|import) {module}\b", re.MULTILINE)
    return [file for file in (ROOT / folder).rglob("*.py") if statement.search(file.read_text())]


def test_no_test_imports_the_benchmarks():
    assert files_importing("benchmarks", "tests") == []


def test_the_benchmarks_import_only_the_support_of_the_tests():
    assert files_importing(r"tests\.support", "benchmarks")
    assert files_importing(r"tests(?!\.support)", "benchmarks") == []
