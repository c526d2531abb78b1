import pytest

from dirtyaces_server.client.lines import OverlongLine, PipedLines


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
