"""Textual screens, drawn from a seat's view."""
