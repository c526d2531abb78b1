"""Many Textual apps in one process, each on a terminal at the far end of a stream of bytes."""
