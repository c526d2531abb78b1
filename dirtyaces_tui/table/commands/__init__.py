"""The table's own commands. Each is declared once, and help, completion and dispatch follow."""

from dirtyaces_tui.table.commands import arriving, dealer, personal, reading, rules, seats, talk
from dirtyaces_tui.table.commands.registry import COMMANDS

# Importing each is what registers its commands.
__all__ = ["COMMANDS", "arriving", "dealer", "personal", "reading", "rules", "seats", "talk"]
