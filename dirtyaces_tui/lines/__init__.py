"""A seat as plain text or as JSON lines."""
