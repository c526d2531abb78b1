"""A state to what one seat is shown."""
