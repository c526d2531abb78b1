"""Notes on rules that load, but seldom do what was meant."""
