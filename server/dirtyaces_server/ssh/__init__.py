"""Listening, logging in, and the limits of a connection."""
