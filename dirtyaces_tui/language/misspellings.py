"""Says, in a game master's words, why a line does not parse."""

from __future__ import annotations

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from dirtyaces_tui.language.diagnostics import Mistake, nearest
from dirtyaces_tui.language.source import Place, Source

_DECLARATIONS = {
    "game": 'game my_game "My Game"',
    "variant": 'variant my_rule of some_game "My Rule"',
    "role": "role player: 2 to 4 seats",
    "phases": "phases setup, play",
    "setting": "setting hand_size: number 1 to 9 = 5",
    "deck": "deck cards: standard, 2 jokers",
    "the": "the table has",
    "each": "each player has",
    "lookup": "lookup difficulty",
    "define": "define total(cards: list of card) = sum(cards.value)",
    "step": "step reward(winner: player)",
    "action": "action rest by player in play",
    "rule": "rule tidy_up after rest`, or `rule refill when deck is empty",
    "panel": "panel sheet for each player",
    "example": 'example "resting earns a chip"',
    "simulate": "simulate until end_round",
    "measure": 'measure "Chips left" = sum(players.chips)',
    "replace": "replace define NAME = ...",
    "extend": "extend action NAME",
    "remove": "remove action NAME",
}
_STATEMENTS = {
    "let": "let top = first(deck)",
    "choose": "choose card from me.hand`, or `choose suit: suit",
    "require": 'require has_chip: me.chips > 0 else "It costs a chip."',
    "warn": 'warn last_chip: me.chips > 1 else "That is your last chip."',
    "hint": 'hint "A high card." if card.value > 10',
    "prefer": "prefer 10 if card.value > 10",
    "set": "set me.chips += 1",
    "move": "move card to discards",
    "draw": "draw 1 from deck to me.hand",
    "shuffle": "shuffle deck",
    "create": "create debt: loan with owner = me",
    "remove": "remove debt",
    "do": "do reward(me)",
    "then": "then reward(me)",
    "tell": 'tell "{me} rests."',
    "reveal": 'reveal "{me} holds {me.hand}."',
    "finish": "finish [me]",
    "for": "for player in players",
    "ask": 'ask me "Which card?"',
    "if": "if me.chips > 0",
    "else": "else",
    "given": "given some_example",
    "seat": "seat ann: player",
    "expect": "expect ann.chips = 4",
}
_OTHER_LANGUAGES = {
    "elif": "else if",
    "elsif": "else if",
    "elseif": "else if",
    "otherwise": "else",
    "def": "define",
    "function": "define",
    "var": "let",
    "const": "let",
    "print": "tell",
    "say": "tell",
    "foreach": "for",
    "assert": "expect",
    "call": "do",
    "delete": "remove",
    "override": "replace",
    "test": "example",
    "phase": "phases",
}
# Each is looked for in the line with its texts and comment blanked out; group 1 gets the caret.
_HABITS = [
    (r"^\s*(//|/\*|--|;)", "A comment starts with `#`.", "Write `# like this`."),
    (r"(//)", "A comment starts with `#`.", "For a division, write one `/`."),
    (r"(===?)", "`==` is not how values are compared here.", "Write `is`, or a single `=`."),
    (r"(!=|<>|≠|\bisn'?t\b)", "{0} is not how a difference is written.", "Write `is not`."),
    (r"(=>|≥)", "{0} is not a comparison here.", "Write `>=`."),
    (r"(=<|≤)", "{0} is not a comparison here.", "Write `<=`."),
    (r"(&&?)", "{0} does not join conditions here.", "Write `and`."),
    (r"(\|\|?)", "{0} does not join conditions here.", "Write `or`."),
    (r"(\+\+|--)\s*$", "{0} does not count up or down here.", "Write `+= 1` or `-= 1`."),
    (r"(\*=|/=)", "`set` knows only `=`, `+=` and `-=`.", "Write it out: `set pot = pot * 2`."),
    (r"(:=)", "`:=` does not give a value here.", "Write a single `=`."),
    (r"(!)", "`!` does not mean `not` here.", "Write `not`."),
    (r"(%)", "`%` is not an operator here.", "For a remainder, write `mod`."),
    (r"([×÷])", "{0} is not an operator here.", "Write `*` to multiply and `/` to divide."),
    (r"([–—−])", "{0} is a dash, which word processors put for a minus.", "Write `-`."),
    (r"(;)", "A line needs no `;`.", "Remove it, and give each instruction its own line."),
    (r"([{}])", "Curly brackets belong only inside text.", "Indent a block's lines instead."),
    (r"\w(['’]s)\b", "A field is reached with a dot.", "Write it like `me.chips`."),
    (r"(['‘’`])", "Text goes between double quotes.", 'Write it "like this".'),
    (r"\b(\d+\.\d+)", "Numbers are whole here.", "Count in smaller units, or divide with `/`."),
    (r"\w(\(\s*\))", "Empty brackets are not needed.", "Write the name alone."),
    (r"\b((?:10|[2-9])[cdhs])\b", "A card is written in capitals.", "Write `{1}`."),
    (r"(\w*[♥♦♣♠])", "Suits are written in letters.", "Write a card like `QH`, a suit `hearts`."),
    (r"^\s*(while|repeat|until)\b", "There is no {0} loop.", "Use `for`, or a `rule ... when`."),
    (r"^\s*(return)\b", "Nothing is returned here.", "A `define` is one formula, after its `=`."),
    (r"^\s*(end|endif)\s*$", "A block needs no {0}.", "Remove it: the indentation ends a block."),
    (r"^\s*(?:else )?if\b.*\b(then)\s*$", "This `if` needs no `then`.", "Remove it."),
    (r"^\s*for (each)\b", "A loop needs no `each`.", "Write it like `for player in players`."),
    (r"\bis (greater|more|higher|above)\b", "Sizes are compared with signs.", "Write `>`."),
    (r"\bis (less|fewer|lower|below)\b", "Sizes are compared with signs.", "Write `<`."),
    (r"\b(is (?:not )?in)\b", "`in` needs no `is`.", "Write `in`, or `not in`."),
    (r"^\s*set \S+ (to)\b", "`set` gives its value after `=`.", "Write `=` in place of `to`."),
    (r"^\s*(?:require|warn) ([\w.]+)(?![\w.]|\s*:)", "A check needs a name before its condition.",
     f"Write it like `{_STATEMENTS['require']}`."),
]  # fmt: skip
_BLANKED = re.compile(r'"[^"]*"|#.*')
_TAKES_COLON_VALUE = re.compile(r"\s*(choose|require|warn|setting|role|deck|create|seat)\b")


def explain(error: UnexpectedInput, source: Source, start: int, end: int, in_text: bool) -> Mistake:
    token = error.token if isinstance(error, UnexpectedToken) else None
    kind = token.type if token is not None else ""
    if kind in ("_INDENT", "_DEDENT") and token is not None:
        offset = start + (token.end_pos or 0)
    elif kind == "$END":
        offset = start + len(source.text[start:end].rstrip())
    else:
        offset = start + (error.pos_in_stream or 0)
    word = re.compile(r"\w+|\S|").match(source.text, offset)
    place = source.place(offset, word.end() if word else offset)
    if in_text:
        return _habit(place, source.text[start:end], start) or Mistake(
            source.place(start, end),
            "I cannot read this value between the curly brackets.",
            "Write a name or formula, as in {me.chips}. To show a curly bracket, write it twice.",
        )
    expected = error.allowed if isinstance(error, UnexpectedCharacters) else set()
    if isinstance(error, UnexpectedToken):
        expected = error.expected
    return (
        _indentation(place, kind, expected, start)
        or _unclosed_quote(place)
        or _unclosed_bracket(place, start)
        or _habit(place, _blank(place.line_text), place.line_start)
        or _odd_name(place)
        or _first_word(place, expected)
        or _shape(place, kind, expected)
    )


def _blank(text: str) -> str:
    return _BLANKED.sub(lambda found: " " * len(found[0]), text)


def _indentation(place: Place, kind: str, expected: set[str], start: int) -> Mistake | None:
    if kind == "_INDENT":
        return Mistake(
            place,
            "This line is indented, but the line above does not open a block.",
            "Line it up with its neighbours. To carry a long formula on, put it in brackets.",
        )
    if expected != {"_INDENT"}:
        return None
    source = place.source
    above = source.text[start : place.start]
    lines = [*re.finditer(r"^[ \t]*([^\s#].*)", above, re.MULTILINE)]
    if lines:
        place = source.place(start + lines[-1].start(1), start + lines[-1].end(1))
    return Mistake(
        place,
        "This line opens a block, but nothing is indented under it.",
        "Indent the lines that belong to it by two more spaces.",
    )


def _unclosed_quote(place: Place) -> Mistake | None:
    if found := re.search('["“”]', _blank(place.line_text)):
        return Mistake(
            place.source.place(place.line_start + found.start()),
            "This quote is never closed.",
            'End the text with a `"` on the same line.',
        )
    return None


def _unclosed_bracket(place: Place, start: int) -> Mistake | None:
    source = place.source
    opened: list[int] = []
    line_end = place.line_start + len(place.line_text)
    lines = source.text[start:line_end].split("\n")
    for found in re.finditer(r"[][()]", "\n".join(map(_blank, lines))):
        if found[0] in "([":
            opened.append(start + found.start())
        elif opened:
            opened.pop()
        else:
            where = source.place(start + found.start())
            return Mistake(where, f"This `{found[0]}` closes nothing.", "Remove it, or open it.")
    rest = _blank(source.text[line_end : line_end + 2000])
    if opened and rest.count(")") + rest.count("]") <= rest.count("(") + rest.count("["):
        bracket = source.text[opened[-1]]
        return Mistake(
            source.place(opened[-1]),
            f"This `{bracket}` is never closed.",
            f"Add the `{')' if bracket == '(' else ']'}` that goes with it.",
        )
    return None


def _habit(place: Place, text: str, start: int) -> Mistake | None:
    text = text[:1000]
    for pattern, message, fix in _HABITS:
        if found := re.search(pattern, text):
            where = place.source.place(start + found.start(1), start + found.end(1))
            values = (where.quoted, where.text.upper())
            return Mistake(where, message.format(*values), fix.format(*values))
    line = place.line_text.partition("#")[0].rstrip()
    if place.text == ":" and place.column == len(line) and not _TAKES_COLON_VALUE.match(line):
        return Mistake(place, "This line needs no colon at its end.", "Remove it.")
    return None


def _odd_name(place: Place) -> Mistake | None:
    for found in re.finditer(r"\w+(-[a-z]\w*)*", _blank(place.line_text)):
        name = found[0]
        if not found.start() < place.column <= found.end():
            continue
        where = place.source.place(place.line_start + found.start(), place.line_start + found.end())
        if not name.isascii():
            message = "A name has only the letters a to z, digits and `_`."
            return Mistake(where, message, "Accents and other letters are welcome inside quotes.")
        if "-" in name and place.text == "-":
            return Mistake(where, "A name has no hyphens.", f"Write `{name.replace('-', '_')}`.")
        if name != name.lower() and not re.fullmatch("(10|[2-9JQKA])[CDHS]", name):
            lower = re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()
            lower = {"true": "yes", "false": "no"}.get(lower, lower)
            return Mistake(where, "Keywords and names are in small letters.", f"Write `{lower}`.")
    return None


def _first_word(place: Place, expected: set[str]) -> Mistake | None:
    line = place.line_text
    found = re.match(r"(\s*)(?:(?:replace|extend) +)?([a-z]\w*)", line)
    if not found:
        return None
    indented, word = bool(found[1]), found[2]
    where = place.source.place(place.line_start + found.start(2), place.line_start + found.end(2))
    known, other = (_STATEMENTS, _DECLARATIONS) if indented else (_DECLARATIONS, _STATEMENTS)
    if place.start != where.start and not (indented and expected == {"COLON"}):
        return None
    if word == "else" and indented:
        return Mistake(where, "This `else` has no `if`.", "Line it up under its `if`.")
    if word in other and word not in known:
        if indented:
            message = f"`{word}` starts a declaration, which cannot sit inside another."
            return Mistake(where, message, "Start it at the left margin.")
        message = f"`{word}` belongs inside an action, step, rule or example."
        return Mistake(where, message, "Indent it under one.")
    if word in known:
        message = f"`{word}` cannot stand here."
        return Mistake(where, message, "`given`, `seat` and `expect` belong in an example.")
    if place.start != where.start and not re.match(r"\s*\w+ *[-+.=(]", line):
        return None
    if indented and re.match(r"\s*[\w.\[\]]+ *[-+]?=", line):
        return Mistake(where, "A change starts with `set`.", f"Write `set {line.strip()}`.")
    if match := _OTHER_LANGUAGES.get(word) or nearest(word, known):
        fix = f"Did you mean `{match}`?"
    elif indented:
        fix = f"Lines start with words like `set`, `move` or `tell`. To run a step: `do {word}`."
    else:
        fix = "Declarations start with words like `setting`, `define`, `action` or `rule`."
    return Mistake(where, f"No line starts with `{word}`.", fix)


def _shape(place: Place, kind: str, expected: set[str]) -> Mistake:
    words = re.findall(r"\w+", place.line_text) or [""]
    word = words[1] if words[0] in ("replace", "extend") and len(words) > 1 else words[0]
    indented = place.line_text[:1].isspace()
    shape = (_STATEMENTS if indented else _DECLARATIONS).get(word)
    if shape is None and indented:
        shape = 'chips: number = 5` for a field, `ann: play 9c` for a move, or `text "Hello"'
    ended = kind in ("_NL", "$END") or not place.text.strip()
    if ended and word in ("require", "warn") and "ELSE" in expected:
        message = "This check does not say what to tell a player who fails it."
    elif ended:
        message = "This line ends too soon."
    elif expected == {"STRING"}:
        message = "Text in double quotes belongs here."
    else:
        message = f"I did not expect {place.quoted} here."
    keywords = [name.lower() for name in expected if name.isalpha() and name != "NAME"]
    if not ended and (match := nearest(place.text, keywords)) and match != place.text:
        return Mistake(place, message, f"Did you mean `{match}`?")
    if not shape:
        return Mistake(place, message, "A declaration starts with a word like `action` or `rule`.")
    return Mistake(place, message, f"Write it like `{shape}`.")
