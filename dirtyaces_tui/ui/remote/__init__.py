"""Only what makes Textual run many apps in one process."""
