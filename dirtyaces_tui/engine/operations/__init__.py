"""What each construct of the language does."""
