"""One session's streams and lines, whatever carries them."""
