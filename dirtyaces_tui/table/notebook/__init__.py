"""A campaign's people, places, handouts and prepared scenes."""
