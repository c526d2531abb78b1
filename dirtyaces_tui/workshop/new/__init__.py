"""`dirtyaces new`: a first file for a variant, a game, or a spreadsheet of prompts."""
