"""From rule texts to a checked rulebook: parse, merge variants, resolve names, check types."""
