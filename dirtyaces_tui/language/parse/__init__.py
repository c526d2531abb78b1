"""Bytes to a syntax tree, and what to say when that fails."""
