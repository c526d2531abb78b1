"""Small, random edits to a rule file, some of which leave it sound."""

import re

from dirtyaces_tui.language.check.functions import FUNCTIONS

WORD = re.compile(r'"[^"\n{]*"|\w+|[^\w\s]')
VALUE = re.compile(r"(?<![\w.])(?:[a-z]\w*(?:\.\w+|\([^()\n]*\))+|\d+\b)")
ODDITIES = ["none", "[]", "0", "-1", "999999999999", "9C", '""', "me", "it", "previous", "everyone"]
WRAPPERS = [
    *(f"{name}({{}})" for name in FUNCTIONS),
    "first([{}] where no)",
    "(if yes then none else {})",
    "first(peek([{}]))",
    "[{}][2]",
    "best([{}], 1)",
    "(if no then {0} else {0})",
    "last(shuffled([{}]))",
    "first(flat([[{}]]))",
    "({0} + {0})",
    "({0} - {0})",
    "({} * 99999)",
    '"{{{}}}"',
    "first(distinct([{0}, {0}]))",
]


def mangled(text, random):
    lines = text.split("\n")
    here, there = random.randrange(len(lines)), random.randrange(len(lines))
    spot = random.choice([*(random.choice([WORD, VALUE, VALUE]).finditer(text))] or [None])
    kind = random.randrange(10)
    if kind == 0 or spot is None:
        del lines[here]
    elif kind == 1:
        lines.insert(here, re.match(" *", lines[here])[0] + lines[there].strip())
    elif kind == 2:
        cut = random.randrange(len(lines[here]) + 1)
        lines[here] = lines[here][:cut] + random.choice('\t\n "(){}[]#:,.=é\\') + lines[here][cut:]
    else:
        others = [*spot.re.findall(text), *ODDITIES]
        new = random.choice(others) if kind < 6 else random.choice(WRAPPERS).format(spot[0])
        return text[: spot.start()] + new + text[spot.end() :]
    return "\n".join(lines)
