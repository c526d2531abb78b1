"""Who gets in, and as whom."""

import subprocess

import asyncssh
import pytest

from dirtyaces_server.ssh.host_key import load_host_key
from tests.support.other_clients import dbclient, plink
from tests.support.ssh import PATIENCE, ProgramTerminal, fingerprint, make_key, public_key, require


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa"])
def test_a_key_is_an_identity(start_server, tmp_path, kind):
    key = make_key(tmp_path, kind=kind)
    assert start_server().run(key=key, command="who").stdout == f"ann is {fingerprint(key)}\n"


def test_no_key_is_a_guest_with_no_prompt(start_server):
    done = start_server().run(command="who")
    assert (done.returncode, done.stdout, done.stderr) == (0, "ann is a guest\n", "")


@pytest.mark.parametrize("login", ["guest", "rejoin-aaaaa-bbbbb-ccccc-ddddd"])
def test_a_script_with_no_key_gets_in_by_a_name_that_needs_none(start_server, login):
    done = start_server().run(login, command="who", options=["-oBatchMode=yes"])
    assert done.stdout == f"{login} is a guest\n"


class Pretender(asyncssh.SSHKeyPair):
    """Offers one public key, and signs with another."""

    def __init__(self, claimed):
        kind = b"ssh-ed25519"
        super().__init__(kind, kind, [kind], [kind], claimed.public_data, None)

    def sign(self, data):
        return asyncssh.generate_private_key("ssh-ed25519").sign(data, b"ssh-ed25519")


async def test_a_public_key_without_its_private_half_is_only_a_guest(start_server):
    claimed = Pretender(asyncssh.generate_private_key("ssh-ed25519"))
    async with start_server().connect(client_keys=[claimed], agent_path=None) as connection:
        assert (await connection.run("who")).stdout == "ann is a guest\n"


async def test_the_key_that_signed_counts_and_not_one_offered_before(start_server):
    claimed, own = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    keys = [Pretender(claimed), own]
    async with start_server().connect(client_keys=keys, agent_path=None) as connection:
        assert (await connection.run("who")).stdout == f"ann is {own.get_fingerprint()}\n"


@pytest.mark.parametrize("kind", ["ed25519", "rsa", None])
@pytest.mark.parametrize("client", [plink, dbclient])
def test_other_clients_get_a_screen(start_server, tmp_path, client, kind):
    key = make_key(tmp_path, kind=kind) if kind else None
    server = start_server()
    arguments = [*client(server.port, server.listener.host_fingerprint, key), "-t", "ann@127.0.0.1"]
    with ProgramTerminal(arguments, environment={"HOME": str(tmp_path)}) as ann:
        ann.wait_for(f"ann is {fingerprint(key) if key else 'a guest'}")
        ann.type("hello\n")
        ann.wait_for("Said <hello>")
        ann.press("ctrl+q")
        assert ann.wait_for_exit() == 0


def test_an_allow_list_admits_only_its_keys(start_server, tmp_path):
    listed, unlisted = make_key(tmp_path, "listed"), make_key(tmp_path, "unlisted")
    (tmp_path / "allowed").write_text(public_key(listed))
    server = start_server(allowed_keys=tmp_path / "allowed")
    assert fingerprint(listed) in server.run(key=listed, command="who").stdout
    for login, key in (("ann", unlisted), ("ann", None), ("guest", None)):
        done = server.run(login, key=key, command="who")
        assert (done.returncode, done.stdout) == (255, "")
        assert "admits only listed keys" in done.stderr


def test_a_banned_key_is_told_so_and_does_not_become_a_guest(start_server, tmp_path):
    key = make_key(tmp_path)
    outlaw = fingerprint(key)
    server = start_server(banned=lambda fingerprint, address: fingerprint == outlaw)
    done = server.run(key=key, command="who")
    assert (done.returncode, done.stdout) == (255, "")
    assert "You are banned" in done.stderr
    assert server.run(command="who").returncode == 0


def test_a_banned_address_is_told_so(start_server):
    done = start_server(banned=lambda fingerprint, address: address == "127.0.0.1").run()
    assert "You are banned" in done.stderr


def test_a_new_ban_drops_only_whom_it_names(start_server, tmp_path):
    key, bans = make_key(tmp_path), set()
    server = start_server(banned=lambda fingerprint, address: fingerprint in bans)
    ann, bo = server.terminal("ann", key=key), server.terminal("bo")
    ann.wait_for("Size")
    bo.wait_for("Size")
    bans.add(fingerprint(key))
    assert server.call(server.admission.drop_banned) == 1
    assert ann.wait_for_exit() == 1
    assert "You are banned" in ann.text
    assert ann.emulator.is_restored
    assert [client.login for client in server.clients] == ["bo"]


async def test_there_is_no_shell_sftp_forwarding_or_compression(start_server, tmp_path):
    server = start_server()
    async with server.connect(compression_algs=["zlib@openssh.com", "none"]) as connection:
        assert connection.get_extra_info("send_compression") == "none"
        await connection.run(f"touch {tmp_path}/ran", input="\n")
        assert not (tmp_path / "ran").exists()
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.start_sftp_client()
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection("127.0.0.1", server.port)
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_unix_connection(str(tmp_path / "socket"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.port)


async def test_an_agent_is_not_forwarded(start_server, tmp_path):
    options = {"agent_forwarding": True, "agent_path": str(tmp_path / "agent")}
    async with start_server().connect(**options) as connection:
        process = await connection.create_process()
        assert await process.channel._make_request(b"auth-agent-req@openssh.com") is False


def test_a_listed_key_is_reached_behind_many_others(start_server, tmp_path):
    *others, listed = (make_key(tmp_path, f"key{number}") for number in range(12))
    (tmp_path / "allowed").write_text(public_key(listed))
    server = start_server(allowed_keys=tmp_path / "allowed")
    done = server.run(key=listed, command="who", options=[f"-i{each}" for each in others])
    assert fingerprint(listed) in done.stdout


def test_a_client_with_only_the_algorithms_of_an_old_jsch_gets_in(start_server):
    old = [
        "-oHostKeyAlgorithms=ssh-rsa,ecdsa-sha2-nistp256",
        "-oKexAlgorithms=ecdh-sha2-nistp256",
        "-oCiphers=aes128-ctr",
        "-oMACs=hmac-sha1,hmac-sha2-256",
    ]
    assert start_server().run(command="who", options=old).stdout == "ann is a guest\n"


@pytest.mark.parametrize("client", ["ssh", "dbclient"])
def test_whoever_knew_the_only_host_key_is_still_shown_it(start_server, tmp_path, client):
    known = load_host_key(tmp_path / "data").export_public_key().decode()
    server = start_server()
    if client == "ssh":
        (tmp_path / "known_hosts").write_text(f"[127.0.0.1]:{server.port} {known}")
        done = server.run(command="who", options=["-oStrictHostKeyChecking=yes"])
    else:
        (tmp_path / ".ssh").mkdir()
        (tmp_path / ".ssh/known_hosts").write_text(f"127.0.0.1 {known}")
        done = subprocess.run(
            [require("dbclient"), "-p", str(server.port), "ann@127.0.0.1", "who"],
            env={"HOME": str(tmp_path)},
            input="",
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            start_new_session=True,
        )
    assert done.stdout == "ann is a guest\n", done
