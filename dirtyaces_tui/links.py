"""Web addresses in what people write."""

import re
from urllib.parse import quote

# The one group is the address, less the punctuation of the sentence round it.
LINK = re.compile(
    r"""\b(https?://(?:[^\s<>"()]|\([^\s<>"()]*\))*(?:[\w/=&#%~+-]|\([^\s<>"()]*\)))""",
    re.IGNORECASE,
)


def encoded(link: str) -> str:
    """In printable ASCII alone, as a browser would send it."""
    return quote(link, safe="%/:=&?~#+!$,;'@()*[]")
