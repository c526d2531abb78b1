import asyncssh
import pytest

from dirtyaces_server.errors import StartupError
from dirtyaces_server.ssh.allow_list import AllowList

KEYS = {
    key.get_fingerprint(): key
    for key in map(asyncssh.generate_private_key, ["ssh-ed25519", "ecdsa-sha2-nistp256"])
}
ANN, BO = KEYS


def line(fingerprint):
    return KEYS[fingerprint].export_public_key().decode()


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


@pytest.mark.parametrize("before", ["# ", "cert-authority ", "{ann} was once "])
def test_a_key_that_is_only_mentioned_is_not_allowed(tmp_path, before):
    path = tmp_path / "allowed"
    path.write_text(f"# Zoë's friends\n{before.format(ann=line(ANN).strip())}{line(BO)}", "utf-8")
    assert not AllowList(path).allows(BO, "127.0.0.1")


def test_a_key_is_admitted_only_until_it_expires(tmp_path, caplog):
    path = tmp_path / "allowed"
    path.write_text(f'expiry-time="20200101" {line(ANN)}expiry-time="29990101" {line(BO)}')
    allowed = AllowList(path)
    assert (allowed.allows(ANN, "127.0.0.1"), allowed.allows(BO, "127.0.0.1")) == (False, True)
    assert not caplog.text


@pytest.mark.parametrize(
    "option", ["cert-authority", 'command="json"', "no-pty", "verify-required", 'form="192.0.2.1"']
)
def test_an_option_with_no_effect_is_warned_of(tmp_path, caplog, option):
    path = tmp_path / "allowed"
    path.write_text(f"{line(ANN)}{option} {line(BO)}")
    AllowList(path)
    [warning] = caplog.messages
    assert all(each in warning for each in ("allowed:2", "no effect", option.partition("=")[0]))
