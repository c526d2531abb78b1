"""One session's streams and lines."""
