"""Carries clients over ssh: listening, logging in, and the limits of a connection."""
