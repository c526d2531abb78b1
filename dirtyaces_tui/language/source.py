"""The text of a rule file, and places in it."""

from __future__ import annotations

from attrs import define, field, frozen, setters


@frozen(cache_hash=True)
class Source:
    name: str
    text: str = field(repr=False)

    def place(self, start: int = 0, end: int | None = None) -> Place:
        return Place(self, start, start + 1 if end is None else end)


# Never changed. A frozen class is slower to make, and there is one for each word.
@define(unsafe_hash=True, on_setattr=setters.NO_OP)
class Place:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def line_start(self) -> int:
        return self.source.text.rfind("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.line_start + 1

    @property
    def line_text(self) -> str:
        return self.source.text[self.line_start :].partition("\n")[0]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def quoted(self) -> str:
        """The text as a message cites it: on one line, and not too long."""
        text = " ".join(self.text.split())
        return f"`{text}`" if len(text) <= 50 else f"`{text[:47]}...`"

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


class Word(str):
    """A name that remembers where it was written."""

    __slots__ = ("place",)
    place: Place

    @classmethod
    def at(cls, text: str, place: Place) -> Word:
        word = cls(text)
        word.place = place
        return word


BUILT_IN = Source("built in", "").place(0, 0)
