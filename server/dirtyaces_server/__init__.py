"""The ssh server: who gets in, within which limits, and to which kind of seat."""
