import random

import pytest
from rich.cells import cell_len
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Size
from textual.strip import Strip

from dirtyaces_tui.ui.terminal.cells import _NARROW
from dirtyaces_tui.ui.terminal.colour import ColourDepth, Palette, colour_depth_of, pen_for
from dirtyaces_tui.ui.terminal.painter import Painter, stretch_of
from tests.support.emulator import Emulator

SIZE = Size(20, 3)
BLACK = ColorTriplet(0, 0, 0)
STYLES = [
    Style.parse(definition)
    for definition in (
        "#ff0000 on #000080",
        "bold #00ff00",
        "underline on #303030",
        "reverse",
        "bold",
    )
]


def paint(painter, *rows):
    palette = Palette(ColourDepth.TRUECOLOR, BLACK)
    drawn = [stretch_of(Strip(row).adjust_cell_length(SIZE.width), palette) for row in rows]
    return painter.paint([(0, y, row) for y, row in enumerate(drawn)], SIZE, Offset(0, 0))


def appearance(window):
    cells = [window.cell(x, y) for y in range(SIZE.height) for x in range(SIZE.width)]
    # The ink of a plain space does not show.
    return [
        (" ", cell.bg) if cell.data == " " and not (cell.reverse or cell.underscore) else cell
        for cell in cells
    ]


def test_painting_only_changes_looks_the_same_as_painting_afresh():
    chance = random.Random(1)
    words = ["a", "  ", "ace", "你", "你好", "♠", "──", "🙂", "a      b", "é你x"]
    rows = [[Segment(" ")] * 12 for _ in range(SIZE.height)]
    painter, window = Painter(), Emulator(*SIZE)
    for _ in range(300):
        for _ in range(chance.randrange(4)):
            segment = Segment(chance.choice(words), chance.choice([None, *STYLES]))
            chance.choice(rows)[chance.randrange(12)] = segment
        window.feed(paint(painter, *rows).encode())
        fresh = Emulator(*SIZE)
        fresh.feed(paint(Painter(), *rows).encode())
        assert appearance(window) == appearance(fresh)
        expected = [Strip(row).adjust_cell_length(SIZE.width).text.rstrip() for row in rows]
        assert window.text.split("\n") == expected


def test_a_row_may_be_painted_in_other_parts_each_time():
    chance, palette = random.Random(1), Palette(ColourDepth.TRUECOLOR, BLACK)
    painter, window, expected = Painter(), Emulator(*SIZE), [" "] * SIZE.width
    paint(painter, [Segment(" ")])
    for _ in range(300):
        x, text = (
            chance.randrange(0, SIZE.width, 4),
            "".join(chance.choices("ab", k=chance.choice([4, 8]))),
        )
        stroke = (x, 0, stretch_of(Strip([Segment(text)]), palette))
        window.feed(painter.paint([stroke], SIZE, Offset(0, 0)).encode())
        expected[x : x + len(text)] = text
        del expected[SIZE.width :]
        assert window.text.split("\n")[0] == "".join(expected).rstrip()


def test_what_is_taken_to_be_narrow_is():
    narrow = [each for each in map(chr, range(0x3000)) if _NARROW.fullmatch(each)]
    assert {cell_len(each) for each in narrow} == {1}


def test_styles_reach_the_terminal():
    window = Emulator(*SIZE)
    window.feed(paint(Painter(), [Segment("x", style) for style in STYLES]).encode())
    red, bold, underlined, reverse = (window.cell(x, 0) for x in range(4))
    assert (red.fg, red.bg, red.bold) == ("ff0000", "000080", False)
    assert (bold.fg, bold.bg, bold.bold) == ("00ff00", "default", True)
    assert (underlined.underscore, underlined.bold, reverse.reverse) == (True, False, True)


def test_only_the_changed_cell_is_sent():
    painter = Painter()
    paint(painter, [Segment("Party 3 of 6")])
    assert paint(painter, [Segment("Party 3 of 6")]) == ""
    assert paint(painter, [Segment("Party 4 of 6")]) == "\x1b[1;7H4\x1b[1H"


@pytest.mark.parametrize("control", ["\x1b", "\x9b", "\x07", "\r", "\u202e", "\u200d\x1b"])
def test_text_cannot_steer_the_terminal(control):
    sent = paint(Painter(), [Segment(f"{control}a{control}]0;title")])
    assert f"{control}]" not in sent
    assert f"{control}a" not in sent
    assert "]0;title" in sent


def test_what_follows_an_emoji_of_disputed_width_stays_in_its_column():
    window = Emulator(*SIZE)
    window.feed(paint(Painter(), [Segment("♥\ufe0f|")]).encode())
    assert window.cell(2, 0).data == "|"


@pytest.mark.parametrize(
    ("term", "environment", "depth"),
    [
        ("xterm-256color", {}, "256"),
        ("xterm-256color", {"COLORTERM": "truecolor"}, "truecolor"),
        ("xterm-kitty", {}, "truecolor"),
        ("xterm-kitty", {"NO_COLOR": "1"}, "none"),
        ("linux", {}, "16"),
        ("never-heard-of-it", {}, "16"),
        ("vt100", {}, "none"),
    ],
)
def test_colour_depth_comes_from_the_request(term, environment, depth):
    assert colour_depth_of(term, environment) == depth


def test_one_style_is_drawn_at_each_depth():
    style = Style.parse("#ff0000")
    inks = [pen_for(style, Palette(depth, BLACK)).foreground for depth in ColourDepth]
    assert inks == ["38;2;255;0;0", "38;5;196", "31", "39"]


def test_text_stays_legible_when_its_two_colours_become_one():
    pen = pen_for(Style.parse("#282828 on #101010"), Palette(ColourDepth.COLOURS_16, BLACK))
    assert (pen.foreground, pen.background) == ("37", "40")


def test_without_colour_a_highlight_is_reversed_and_a_panel_is_not():
    palette = Palette(ColourDepth.NONE, BLACK)
    assert pen_for(Style.parse("on #0178d4"), palette).attributes == ("7",)
    assert pen_for(Style.parse("on #202020"), palette).attributes == ()
