import asyncssh
import pytest

from dirtyaces_server.errors import StartupError
from dirtyaces_server.ssh.allow_list import AllowList

ANN, BO = (asyncssh.generate_private_key("ssh-ed25519").convert_to_public() for _ in range(2))


def line(key):
    return key.export_public_key().decode()


def test_comments_and_options_are_understood(tmp_path):
    path = tmp_path / "allowed"
    path.write_text(f'# Friends\n\n{line(ANN)}from="192.0.2.*",no-pty {line(BO)}')
    allowed = AllowList(path)
    assert allowed.allows(ANN, "127.0.0.1")
    assert allowed.allows(BO, "192.0.2.7")
    assert not allowed.allows(BO, "127.0.0.1")


def test_edits_apply_at_once_and_a_lost_file_admits_nobody(tmp_path):
    path = tmp_path / "allowed"
    path.write_text(line(ANN))
    allowed = AllowList(path)
    path.write_text(f"a slip of the hand\n{line(BO)}")
    assert not allowed.allows(ANN, "127.0.0.1")
    assert allowed.allows(BO, "127.0.0.1")
    path.unlink()
    assert not allowed.allows(BO, "127.0.0.1")


def test_a_missing_file_or_a_bad_line_stops_the_start(tmp_path):
    path = tmp_path / "allowed"
    with pytest.raises(StartupError, match="No such file"):
        AllowList(path)
    path.write_text(f"{line(ANN)}ssh-ed25519 AAAA\n")
    with pytest.raises(StartupError, match="allowed:2: this line is not a public key"):
        AllowList(path)
