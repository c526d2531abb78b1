"""A table from an uploaded file, for someone with no shell on the host."""

import re

import pytest

COUNT = """\
game count_up "Count Up"
role player: 1 to 4 seats
the table has
  total: number
action add by player awaited
  set total += 1
"""
TIP = 'variant tip of parlour "Tip"\nrule tip after bet\n  set pot += 10\n'


def user_in(line, reply):
    return re.search(rf"^{line}: ssh -p \d+ (\S+)@", reply.stdout, re.MULTILINE)[1]


def test_a_game_is_played_kept_downloaded_and_replaced(launch_server):
    server = launch_server()
    made = server.run("ann", "upload new", input=COUNT.encode("utf-16"))
    code = user_in("Friends join with", made)
    assert (made.returncode, user_in("Sit down with", made)) == (0, code)
    server.json("ann", login=code).do("/start", "/add")
    server.stop()
    server.start()
    assert server.run("ann", f"download {code}").stdout == COUNT
    assert (
        "is live" in server.run("ann", f"upload {code}", input=COUNT.replace("= 1", "= 5")).stdout
    )
    bo = server.json("bo")
    assert "count_up" not in bo.do("/games")["games"]
    bo.do(f"/join {code}", "/add")
    assert bo.look()["table"]["total"] == 6
    assert "ann brings the rules: Count Up" in (story := server.run("bo", f"export {code}").stdout)
    assert "Uploaded rules can read hidden cards" in story
    assert "this table's game" in server.json("ann", login=code).send("/forget count_up !")["why"]


def test_a_variant_starts_a_table_of_its_game(server):
    code = user_in("Friends join with", server.run("una", "upload", input=TIP))
    una = server.json("una", login=code)
    assert una.do("/variants")["variants"]["tip"] is True
    assert "already live" in server.run("una", "upload", login=code, input=TIP).stdout


def test_a_guest_is_given_a_private_line_that_also_uploads(server):
    made = server.run("guest", "upload new", key=False, input=COUNT)
    token, code = user_in("Sit down with", made), user_in("Friends join with", made)
    assert token.startswith("rejoin-")
    server.json(login=token, key=False).do("/start")
    again = server.run(command="upload", login=token, key=False, input=COUNT)
    assert user_in("Sit down with", again) == token and user_in("Friends join with", again) != code


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (COUNT.replace("set total", "set totl"), "count_up.rules:6:7"),
        (COUNT.replace("number", "number = 1 / count([])"), "count_up.rules:4"),
        (TIP.replace("parlour", "parlor"), "Did you mean `parlour`?"),
        ("", "This file is empty"),
        ("#" * 263_000, "over 262,144 bytes"),
    ],
    ids=["mistake", "fault", "no such game", "empty", "too large"],
)
def test_a_bad_file_makes_no_table(server, text, told):
    done = server.run("vic", "upload new", input=text)
    assert (done.returncode, done.stdout) == (1, "") and told in done.stderr
    assert server.json("vic").do("/tables")["tables"] == []
