"""The host's flags and commands, on a real server."""

import re

from tests.support.server import run_server_command
from tests.support.ssh import fingerprint, public_key
from tests.support.tables import TEST_RULES, write_rules


def test_a_second_server_on_one_folder_is_refused(server):
    done = run_server_command("--data", server.data, "--port", "0")
    assert (done.returncode, "Another server is using" in done.stderr) == (1, True)
    assert server.json().do("/games")["games"]


def test_the_host_sees_who_is_connected_and_bans_a_key(server):
    code, [dee, _] = server.table("parlour", "dee", "eve")
    outlaw = fingerprint(server.key("eve"))
    assert re.search(rf"{re.escape(outlaw)} +eve +{code}", server.host("connections").stdout)
    assert "Connections dropped: 1" in server.host("ban", outlaw).stdout
    dee.event("changed", people={"dee": "here", "eve": "away"})
    assert "You are banned" in server.run("eve").stderr


def test_the_log_says_who_came_and_holds_no_code_token_card_or_speech(server):
    code, [dee, ann] = server.table("parlour", "dee", "ann")
    guest = server.json("cy", login=code, key=None)
    token = guest.event("hello")["rejoin"]
    link = ann.do("/whisper dee quince", "/link")["link"]
    ann.send("/stumble")
    server.run("cy", f"export {code}", login=token, key=None)
    server.run("cy", login=f"{code}1")
    new_code = dee.do("/code")["code"]
    log = server.log
    assert f"Came: {fingerprint(server.key('ann'))} at 127.0.0.1, for json" in log
    assert "A wrong code from 127.0.0.1" in log and "a fault in the rules at parlour.rules" in log
    assert not [each for each in (code, new_code, token, link, "quince") if each in log]
    assert not set(ann.look()["seats"][1]["fields"]["hand"]) & set(re.split(r"[\s'\",]+", log))


def test_flags_set_who_gets_in_the_invitation_the_limits_and_the_rules(launch_server, tmp_path):
    rules, allowed = write_rules(tmp_path / "rules"), tmp_path / "allowed"
    allowed.touch()
    (tmp_path / "data").mkdir(mode=0o755)
    server = launch_server(
        "--rules",
        TEST_RULES,
        "--rules",
        rules,
        "--allow",
        allowed,
        "--public-address",
        "cards.example:22",
        "--limit",
        "name_length=3",
    )
    assert server.data.stat().st_mode & 0o777 == 0o700
    assert "only listed keys" in server.run("dee").stderr
    allowed.write_text(public_key(server.key("dee")))
    tip = 'variant tip of parlour "Tip"\nrule tip after bet\n  set pot += {}\n'
    write_rules(rules, tip=tip.format(1))
    dee = server.lines("dee")
    dee.write("/new parlour tip\n/nick Deirdre")
    assert re.fullmatch(r"Friends join with: ssh \S+@cards\.example", dee.wait_for("Friends"))
    assert "at most 3" in dee.wait_for("Refused")
    write_rules(rules, tip=tip.format(2))
    assert "tip.rules" in dee.wait_for("Newer rules are waiting")


def test_a_guest_gains_no_tables_and_no_talk_by_logging_in_again(launch_server):
    server = launch_server("--limit=tables_per_address=2", "--limit=talk_per_week=1")
    first, second, third = (server.json("guest", key=None) for _ in range(3))
    first.do("/new dust_devils", "Howdy")
    second.do("/new dust_devils")
    assert "bytes of talk a week" in second.send("Howdy")["why"]
    assert "has made 2 tables" in third.send("/new dust_devils")["why"]
    second.do("/bot", "/start")
