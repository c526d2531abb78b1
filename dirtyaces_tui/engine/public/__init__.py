"""Plain values that any seat may hold. Screens import nothing else of the engine."""
