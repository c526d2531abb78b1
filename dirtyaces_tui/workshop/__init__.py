"""Tools for people who write rule files."""
