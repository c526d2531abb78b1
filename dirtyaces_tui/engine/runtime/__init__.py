"""One evaluation: its budget, journal, secrets and cache, and the compiler."""
