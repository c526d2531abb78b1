"""The host's commands, and the data folder."""
