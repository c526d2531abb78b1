"""The most that a form's `prefer` lines could come to, before anything is chosen."""

from __future__ import annotations

import math

from dirtyaces_tui.engine.runtime.compiler import Compiler, constant
from dirtyaces_tui.engine.runtime.run import Evaluate
from dirtyaces_tui.language.rulebook import Node


def most_points(node: Node) -> float:
    """In any state, going by the text alone."""
    children = node.children
    match node.operation:
        case "block" | "prefer":
            return sum(map(most_points, children))
        case "if" | "conditional":
            return max(map(most_points, children[1:]))
        case "constant":
            return int(node.value)
        case "minus" if children[0].operation == "constant":
            return -int(children[0].value)
        case _:
            return math.inf


def compile_ceiling(compiler: Compiler, node: Node, unknown: set[str]) -> Evaluate:
    """In the state as it is. It works out whatever reads none of the `unknown` variables."""
    children = node.children
    if node.operation in ("block", "prefer"):
        parts = [compile_ceiling(compiler, each, unknown) for each in children]
        if len(parts) == 1:
            return parts[0]
        return lambda run, frame: sum([part(run, frame) for part in parts])
    if node.operation in ("if", "conditional") and not children[0].variables() & unknown:
        test = compiler.read(children[0])
        one, other = (compile_ceiling(compiler, each, unknown) for each in children[1:])
        return lambda run, frame: one(run, frame) if test(run, frame) else other(run, frame)
    if node.type.kind == "number" and not node.variables() & unknown:
        return compiler.read(node)
    return constant(most_points(node))
