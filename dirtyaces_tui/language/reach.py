"""What a piece of the rules could run, read and change, whichever way its tests come out."""

from __future__ import annotations

from collections.abc import Iterable

from dirtyaces_tui.language.rulebook import ABSENT, Node, Routine, Rulebook

# Beside the names of fields. No field can have these.
PILES = "the piles"
ANYTHING = "anything at all"


def reach(book: Rulebook, roots: Iterable[Node | Routine]) -> tuple[list[Node], set[Routine]]:
    """The nodes within the roots and within all that they call, and the routines among that."""
    nodes: list[Node] = []
    routines: set[Routine] = set()
    unread, has_drawn = list(roots), False
    while unread:
        root = unread.pop()
        if isinstance(root, Routine):
            if root not in routines:
                routines.add(root)
                unread += [root.body, *root.after]
            continue
        for node in root.walk():
            nodes.append(node)
            if node.operation in ("apply", "do", "then"):
                unread.append(node.value)
            elif node.operation == "draw" and not has_drawn:
                has_drawn = True
                unread += refills(book)
    return nodes, routines


def refills(book: Rulebook) -> set[Routine]:
    fields = (field for kind in book.kinds.values() for field in kind.fields.values())
    return {field.refill for field in fields if field.refill}


def written_by(node: Node) -> str | None:
    """The name of what this one line changes, of all that a formula can read."""
    if node.operation == "set":
        return str(node.children[0].container().value.name)
    if node.operation in ("move", "draw", "shuffle"):
        return PILES
    if node.operation in ("create", "remove"):
        return ANYTHING
    return None


def read_by(nodes: Iterable[Node]) -> set[str]:
    fields = (node.value for node in nodes if node.operation in ("field", "setting"))
    return {PILES if field.is_pile else field.name for field in fields}


def is_secret_field(node: Node) -> bool:
    if node.operation != "field" or node.value.is_pile or node.value.seen_by is ABSENT:
        return False
    return bool(node.value.seen_by.operation != "everyone")


def is_telling(node: Node) -> bool:
    """Whether it is an effect that adds a line to the story. Its first child is the line."""
    return node.operation in ("tell", "reveal", "say", "scene", "session")
