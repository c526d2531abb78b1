"""Measures the product beside its baselines. Run with `make bench`."""
