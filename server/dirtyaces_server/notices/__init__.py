"""Carries word of a turn to Discord or ntfy, and only to the places that the host allows."""
