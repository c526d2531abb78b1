"""Every kind of client joins a real server and makes a move."""

import json
import subprocess
from random import Random

import asyncssh
import pytest

from dirtyaces_server.ssh.host_key import load_host_key
from tests.support.other_clients import dbclient, plink
from tests.support.ssh import PATIENCE, make_key, ssh_command


def play(server, arguments_for):
    code, [dee, _] = server.table("parlour", "dee", "ann")
    done = subprocess.run(
        arguments_for(code),
        input=b"Cy\n/bet\n",
        capture_output=True,
        timeout=PATIENCE,
        env={"HOME": str(server.folder)},
        start_new_session=True,
    )
    assert (done.returncode, b"(Game) Cy bets." in done.stdout) == (0, True), done
    assert dee.look()["table"]["pot"] == 1


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa", None])
def test_openssh_plays_with_any_key_or_none(server, tmp_path, kind):
    key = kind and make_key(tmp_path, kind=kind)
    play(server, lambda code: ssh_command(server.port, code, folder=tmp_path, key=key))


@pytest.mark.parametrize("kind", ["ed25519", None])
@pytest.mark.parametrize("client", [plink, dbclient])
def test_putty_and_dropbear_play(server, tmp_path, client, kind):
    key = kind and make_key(tmp_path, kind=kind)
    arguments = client(server.port, load_host_key(server.data).get_fingerprint(), key)
    play(server, lambda code: [*arguments, "-T", f"{code}@127.0.0.1"])


def test_a_script_with_no_key_plays_and_comes_back_in_batch_mode(server):
    code, _ = server.table("parlour", "dee", "ann")
    batch = {"key": None, "options": ["-oBatchMode=yes"]}
    first = server.json("guest", **batch)
    token = first.do(f"/join {code}")["rejoin"]
    again = server.run(token, "json", input="/look\n", **batch)
    assert first.look() in [json.loads(line).get("view") for line in again.stdout.splitlines()]


FRAGMENTS = [
    b"\x1b",
    b"\x1b[",
    b"\x1b[A",
    b"\x1b[B",
    b"\x1b[C",
    b"\x1b[D",
    b"\x1b[5~",
    b"\x1bOP",
    b"\t",
    b"\r",
    b"\r",
    b"\x7f",
    b" ",
    b"/",
    b"/bet",
    b"/play ",
    b"a",
    b"1",
    b"?",
    b"[/",
    b"\x00",
    b"\x1b[99999999u",
    b"\x1b[<0;9;9M",
    b"\x1b[<0;9;9m",
    b"\x1b[<64;999;0M",
    b"\x1b[48;0;0;0;0t",
    b"\x1b[200~x\x1b[201~",
    b"\x1b[201~",
    b"\xff",
    b"\xe4\xbd",
    "好".encode(),
    b"\x17",
    b"\x0c",
]


@pytest.mark.parametrize("command", [None, "lines", "json"])
async def test_random_terminal_input_never_crashes_a_session(server, command):
    code, _ = server.table("parlour", "dee", "ann")
    random = Random(str(command))
    guest = {"client_keys": None, "password": "", "known_hosts": None, "config": None}
    async with asyncssh.connect("127.0.0.1", server.port, username=code, **guest) as connection:
        process = await connection.create_process(command, term_type="xterm", encoding=None)
        await process.stdout.read(1)
        process.stdin.write(b"Cy\r")
        for _ in range(5):
            process.stdin.write(b"".join(random.choices(FRAGMENTS, k=40)))
            process.change_terminal_size(random.randrange(200), random.randrange(60))
        process.stdin.write_eof()
        assert (await process.wait(timeout=2 * PATIENCE)).exit_status == 0
    assert "crashed" not in server.log


def locked_key(folder):
    """Its public half is offered, and with nobody to give the passphrase it cannot sign."""
    key = make_key(folder)
    subprocess.run(["ssh-keygen", "-qp", "-N", "passphrase", "-a1", "-f", key], check=True)
    return key


@pytest.mark.parametrize("command", [None, "json", "export fig-fig-fig-1000"])
def test_a_guest_whose_key_failed_is_told_so_and_nobody_else_is(server, tmp_path, command):
    assert "offered and failed" in server.run("ann", command, key=locked_key(tmp_path)).stderr
    for key in (None, True):
        assert "failed" not in server.run("ann", command, key=key).stderr


@pytest.mark.parametrize("is_invited", [True, False])
def test_a_screen_says_that_a_key_failed_before_it_seats_anyone(server, tmp_path, is_invited):
    login = server.table("parlour", "dee", "ann")[0] if is_invited else "ann"
    window = server.terminal(login=login, key=locked_key(tmp_path))
    window.wait_for(
        lambda text: "offered and failed" in text and "again." in text and "Ctrl+Q" in text
    )
