"""Pure functions from what a seat is given to rows of styled text."""
