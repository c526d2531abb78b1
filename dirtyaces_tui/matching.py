"""When what someone typed is the same as a name or a word, however their keyboard spelt it."""

import re
import unicodedata

# People leave these off Latin and Greek letters. In other scripts a mark makes another letter.
_ACCENTS = re.compile("(?<=[a-zα-ωæøđħłı])[\u0300-\u036f]+")
_UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufe0e\ufe0f]")
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼ´`", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("‐‑‒–—−", "-"),
    }
)
# These have no form with the accent apart.
_STRUCK = str.maketrans({"ø": "o", "đ": "d", "ħ": "h", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe"})


def folded(text: str) -> str:
    """Without case, accents, or the differences between kinds of quote, dash and space."""
    if text.isascii():
        return " ".join(text.lower().replace("`", "'").split())
    letters = unicodedata.normalize("NFKD", _UNSEEN.sub("", text).translate(_PLAIN)).casefold()
    bare = _ACCENTS.sub("", letters).translate(_STRUCK)
    return " ".join(unicodedata.normalize("NFC", bare).split())
