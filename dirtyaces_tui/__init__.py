"""Card-driven story games at a shared table."""
