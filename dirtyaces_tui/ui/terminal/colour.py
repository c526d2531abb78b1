"""How many colours a terminal has, and how a style is drawn with that many."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from rich.color import Color, ColorSystem
from rich.color_triplet import ColorTriplet
from rich.style import Style

from dirtyaces_tui.links import encoded


class ColourDepth(StrEnum):
    TRUECOLOR = "truecolor"
    COLOURS_256 = "256"
    COLOURS_16 = "16"
    NONE = "none"


# ssh passes on TERM but seldom COLORTERM, so these are known by name.
_TRUECOLOR_NAMES = {"alacritty", "contour", "direct", "foot", "ghostty", "kitty", "rio", "wezterm"}
_COLOURLESS_NAMES = {"dumb", "m", "mono", "vt52", "vt100", "vt102", "vt220", "vt320"}


def colour_depth_of(term: str, environment: Mapping[str, str]) -> ColourDepth:
    names = set(term.lower().split("-"))
    if environment.get("NO_COLOR") or names & _COLOURLESS_NAMES:
        return ColourDepth.NONE
    if environment.get("COLORTERM") in ("truecolor", "24bit") or names & _TRUECOLOR_NAMES:
        return ColourDepth.TRUECOLOR
    return ColourDepth.COLOURS_256 if "256color" in names else ColourDepth.COLOURS_16


class Pen(NamedTuple):
    """A style as the parameters of SGR escape sequences."""

    attributes: tuple[str, ...]
    foreground: str
    background: str
    # Where a click on its text leads.
    link: str = ""

    @property
    def is_underlined(self) -> bool:
        return "4" in self.attributes

    @property
    def marks_spaces(self) -> bool:
        """As underline, reverse and strike do."""
        return not {"4", "7", "9"}.isdisjoint(self.attributes)


class Palette(NamedTuple):
    depth: ColourDepth
    # The theme's background, against which a highlight is recognised.
    backdrop: ColorTriplet


PLAIN = Pen((), "39", "49")
_REVERSE = "7"
_ATTRIBUTES = {
    "bold": "1",
    "dim": "2",
    "italic": "3",
    "underline": "4",
    "reverse": _REVERSE,
    "strike": "9",
}
_SYSTEMS = {
    ColourDepth.TRUECOLOR: ColorSystem.TRUECOLOR,
    ColourDepth.COLOURS_256: ColorSystem.EIGHT_BIT,
    ColourDepth.COLOURS_16: ColorSystem.STANDARD,
}
# In one channel of 255: more than a panel differs from the backdrop, and less than a cursor does.
_HIGHLIGHT_DISTANCE = 64


@lru_cache(maxsize=4096)
def pen_for(style: Style | None, palette: Palette) -> Pen:
    # Rich and Textual remember a style's escape codes on the style itself, whatever the depth, and
    # styles are shared by every app in the process. So the codes are worked out here instead.
    if style is None:
        return PLAIN
    attributes = tuple(code for name, code in _ATTRIBUTES.items() if getattr(style, name))
    ink, paper = style.color or Color.default(), style.bgcolor or Color.default()
    link = encoded(style.link or "")
    if palette.depth is ColourDepth.NONE:
        if _stands_out(paper, palette.backdrop) and _REVERSE not in attributes:
            attributes += (_REVERSE,)
        return PLAIN._replace(attributes=attributes, link=link)
    system = _SYSTEMS[palette.depth]
    near_ink, near_paper = ink.downgrade(system), paper.downgrade(system)
    if near_ink.number is not None and near_ink.number == near_paper.number and ink != paper:
        # Two colours have become one, which would hide the text.
        near_ink = Color.parse("black" if sum(near_paper.get_truecolor()) > 380 else "white")
    return Pen(
        attributes,
        ";".join(near_ink.get_ansi_codes()),
        ";".join(near_paper.get_ansi_codes(foreground=False)),
        link,
    )


def _stands_out(paper: Color, backdrop: ColorTriplet) -> bool:
    if paper.is_default:
        return False
    channels = zip(paper.get_truecolor(foreground=False), backdrop, strict=True)
    return any(abs(ours - theirs) > _HIGHLIGHT_DISTANCE for ours, theirs in channels)
