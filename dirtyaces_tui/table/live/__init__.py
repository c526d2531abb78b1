"""One table in memory."""
