"""Line mode on a terminal, through real ssh."""

import pytest

from dirtyaces_server.client.line_editor import MARK_PASTES, STOP_MARKING_PASTES


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"command": "lines"}, "\x1b[200~/whisper dee One.\r\rTwo.\x1b[201~\r"),
        ({"command": "lines"}, "/whisper dee One.\r\rTwo.\r"),
        ({"term": "dumb"}, "wrong\x15/whisper dee One.\n\nTwo.\n"),
    ],
)
def test_a_pasted_whisper_is_one_whisper(server, options, keys):
    dee = server.json("dee")
    code = dee.do("/new dirty_aces")["code"]
    ann = server.terminal("ann", **options)
    ann.wait_for("in the lobby")
    ann.type(f"/join {code}\n")
    ann.wait_for("Waiting for the game")
    ann.send(keys.encode())
    ann.wait_for("ann (whispers to dee): Two.")
    said = [each for each in dee.do("/history")["lines"] if each["speaker"] == "ann"]
    assert [(each["kind"], each["text"]) for each in said] == [("whisper", "One.\n\nTwo.")]
    dee.do("/whisper ann Three.")
    ann.wait_for("Three.")
    ann.press("ctrl+d")
    assert ann.wait_for_exit() == 0
    received = ann.received.decode()
    assert received.count("\a") == 1
    if "term" in options:
        assert "\x1b" not in received
    else:
        assert MARK_PASTES in received and received.rindex(STOP_MARKING_PASTES) > received.index(
            "\a"
        )
