"""The one definition of text that is not safe to show.

These are the characters that a terminal obeys, that break a line, or that reorder or hide the text
around them. Any other is writing, even if it cannot be seen alone, as a joiner cannot.
"""

import re

UNSAFE = re.compile(
    "["
    "\x00-\x1f\x7f-\x9f"  # controls
    "\u2028\u2029"  # line and paragraph separators
    "\u202a-\u202e\u2066-\u206f"  # direction overrides and isolates
    "\ud800-\udfff"  # halves of a character, which cannot be encoded
    "\ufeff\ufff9-\ufffb"  # a byte order mark, and hidden annotations
    "]"
)


def made_safe(text: str, stand_in: str = "", *, keep: str = "") -> str:
    """With `stand_in` for each unsafe character that is not among `keep`."""
    return UNSAFE.sub(lambda found: found[0] if found[0] in keep else stand_in, text)
