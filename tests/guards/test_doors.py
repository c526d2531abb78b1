"""A program written against a released version still finds each name, with its arguments."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path


def fault_in(entry):
    module, _, rest = entry.partition(":")
    path, bracket, arguments = rest.rstrip(")").partition("(")
    try:
        found = reduce(getattr, path.split("."), import_module(f"dirtyaces_tui.{module}"))
    except AttributeError:
        return "it is gone"
    if not bracket:
        return None
    released = arguments.replace(",", " ").split()
    now = [each for each in inspect.signature(found).parameters.values() if each.name != "self"]
    if [each.name for each in now[: len(released)]] != released:
        return "its arguments differ"
    if any(each.default is each.empty for each in now[len(released) :]):
        return "a new argument has no default"
    return None


def test_every_released_name_is_still_behind_its_door():
    entries = Path(__file__).with_name("doors.txt").read_text().splitlines()
    assert {entry: fault for entry in entries if (fault := fault_in(entry))} == {}
