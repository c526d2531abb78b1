"""Rulebook + state + move -> events, and what each seat sees of them. No I/O."""
