"""`dirtyaces simulate`."""
