"""Finds lines that read an answer before it is given, since `ask` does not wait."""

from __future__ import annotations

from collections.abc import Iterator

from dirtyaces_tui.language.diagnostics import Diagnostic
from dirtyaces_tui.language.rulebook import Field, Node, Routine


def early_reads(routine: Routine) -> Iterator[Diagnostic]:
    """For each question, the first line below it that reads a field which its answers set."""
    for block in (node for node in routine.body.walk() if node.operation == "block"):
        for index, ask in enumerate(block.children):
            if ask.operation == "ask":
                yield from _first_read(block.children[index + 1 :], _fields_set(ask.value.body))


def _fields_set(body: Node) -> set[Field]:
    return {node.children[0].container().value for node in body.walk() if node.operation == "set"}


def _first_read(lines: tuple[Node, ...], fields: set[Field]) -> Iterator[Diagnostic]:
    seen: set[Routine] = set()
    for line in lines:
        unread = [line.children[1] if line.operation == "set" else line]
        while unread:
            for node in unread.pop().walk():
                if node.operation == "field" and node.value in fields:
                    message = f"Note: this reads `{node.value.name}` before anyone has answered."
                    fix = "`ask` does not wait. Move these lines to a step, and run it with `then`."
                    yield Diagnostic(line.place, message, fix)
                    return
                if node.operation in ("apply", "do") and node.value not in seen:
                    seen.add(node.value)
                    unread.append(node.value.body)
