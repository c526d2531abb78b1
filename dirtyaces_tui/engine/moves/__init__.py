"""Which moves are legal, and how one is typed."""
