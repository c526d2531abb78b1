import random

import pytest
from textual import events

from dirtyaces_tui.rates import BURST_SECONDS, Meter
from dirtyaces_tui.ui.remote.keyboard import Keyboard, PasteTooLong

START, END = "\x1b[200~", "\x1b[201~"


def describe(message):
    if isinstance(message, events.Key):
        return message.key
    if isinstance(message, events.MouseEvent):
        return (message.x, message.y)
    return "too long" if isinstance(message, PasteTooLong) else f"paste {message.text}"


@pytest.mark.parametrize("step", [1, 4, 1000])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a你\x1b[A", ["a", "你", "up"]),
        ("a\x1b[99999999ub", ["a", "b"]),
        ("\x1b[48;999;999;0;0t\x1b[<0;5;3M", [(4, 2)]),
        (f"a{START}one\r\ntwo{END}b", ["a", "paste one\ntwo", "b"]),
        (f"{START}\x1b[2J\x00{END}", ["paste [2J"]),
        (f"{START}0123456789{END}", ["paste 0123456789"]),
        (f"{START}0123456789!{END}b", ["too long", "b"]),
        (f"{START}{'x' * 99}{END}{START}ok{END}", ["too long", "paste ok"]),
        (f"{START}{END}b", ["b"]),
    ],
)
def test_input_means_the_same_however_it_is_split(text, expected, step):
    keyboard, data = Keyboard(paste_length=10), text.encode()
    pieces = (data[start : start + step] for start in range(0, len(data), step))
    assert [describe(each) for piece in pieces for each in keyboard.feed(piece)] == expected
    assert keyboard.patience is None


def test_a_paste_that_never_ends_does_not_swallow_later_keys():
    keyboard = Keyboard(paste_length=10)
    assert list(keyboard.feed(f"{START}lost".encode())) == []
    assert keyboard.patience
    assert [describe(each) for each in (*keyboard.give_up(), *keyboard.feed(b"a"))] == [
        "paste lost",
        "a",
    ]


def test_the_keyboard_still_works_after_any_rubbish():
    chance = random.Random(1)
    parts = [b"\x1b", b"\x1b[", b"\x1b[<", b"\x1b[48;", START.encode(), END.encode(), b"9999999"]
    parts += [bytes([byte]) for byte in b"01;;:-?$yuMmtR~O\x00\xff\xe4"]
    keyboard = Keyboard(paste_length=10)
    for _ in range(2000):
        list(keyboard.feed(b"".join(chance.choices(parts, k=12))))
        assert describe(list(keyboard.feed(f"{END}\x1b[A".encode()))[-1]) == "up"


def test_a_meter_allows_a_burst_then_its_rate_and_saves_up_no_more_than_a_burst():
    now = 0
    meter = Meter(10, clock=lambda: now)
    assert meter.charge(10 * BURST_SECONDS) == 0
    assert meter.charge(20) == 2
    now = 1000
    assert meter.charge(10 * BURST_SECONDS + 10) == 1
