import pytest

from dirtyaces_server.client.lines import OverlongLine, PipedLines, TypedLines
from tests.support.emulator import Emulator


def split(splitter, data, step):
    pieces = (data[start : start + step] for start in range(0, len(data), step))
    return [line for piece in pieces for line in splitter.feed(piece)] + list(splitter.finish())


@pytest.mark.parametrize("step", [1, 2, 1000])
@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\nb\r\nc\rd", ["a", "b", "c", "d"]),
        (b"\n\r\n\n", ["", "", ""]),
        ("\ufeff你好\n".encode(), ["你好"]),
        (b"a\xff\n\xe4\xbd", ["a�", "�"]),
        (b"12345\n123456\nok\n1234567", ["12345", OverlongLine(5), "ok", OverlongLine(5)]),
    ],
)
def test_piped_lines_are_the_same_however_the_bytes_arrive(data, lines, step):
    assert split(PipedLines(5), data, step) == lines


@pytest.mark.parametrize("step", [1, 1000])
@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("ab\x7fc", "ac"),
        ("\x7f\x7fa", "a"),
        ("你好\x7f", "你"),
        ("ae\u0301\x7f", "a"),
        ("one two \x17three", "one three"),
        ("wrong\x15right", "right"),
        ("a\x1b[D\x1bOP\x1b[1;5C\x00b", "ab"),
        ("a\x04b", "ab"),
        ("0123456789abc\x7f\x7f\x7f\x7f", "012345678"),
    ],
)
def test_a_typed_line_is_what_the_terminal_shows(keys, line, step):
    window = Emulator(10, 5)
    typing = TypedLines(100, echo=lambda text: window.feed(text.encode()), columns=lambda: 10)
    assert split(typing, f"{keys}\r".encode(), step) == [line]
    assert window.text.strip() == line


@pytest.mark.parametrize("keys", [b"one\r\x04two\r", b"one\rhalf\x03\rtwo\r"])
def test_control_c_or_d_ends_typed_input(keys):
    typing = TypedLines(100, echo=lambda text: None, columns=lambda: 80)
    assert list(typing.feed(keys)) == ["one"]
    assert typing.is_finished
