"""A terminal's size, colours and cells, whatever carries its bytes."""
