"""Who gets in and may stay, whatever carries their bytes."""
