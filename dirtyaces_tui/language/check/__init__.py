"""A syntax tree to a typed rulebook."""
