"""What a screen is showing."""
