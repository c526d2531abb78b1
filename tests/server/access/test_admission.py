"""Who gets in, decided with no connection of any kind."""

from types import SimpleNamespace

from dirtyaces_server.access.admission import BANNED, FULL, NOT_LISTED, TOO_MANY, Admission
from dirtyaces_server.access.bans import Bans
from dirtyaces_server.limits import Limits

HERE, THERE, ELSEWHERE = "192.0.2.1", "192.0.2.2", "198.51.100.1"


class Peer:
    def __init__(self, address, fingerprint=None):
        self.address, self.fingerprint, self.told = address, fingerprint, []

    def dismiss(self, reason):
        self.told.append(reason)


def test_places_are_counted_for_each_address_and_in_all_and_are_given_back():
    admission = Admission(Limits(connections=2, connections_per_address=1))
    admission.enter(first := Peer(HERE))
    assert (admission.refusal(HERE), admission.refusal(THERE)) == (TOO_MANY, None)
    admission.enter(Peer(THERE))
    assert admission.refusal(ELSEWHERE) == FULL
    admission.leave(first)
    assert (admission.refusal(HERE), admission.refusal(ELSEWHERE)) == (None, None)


def test_an_ipv6_network_counts_as_one_address():
    admission = Admission(Limits(connections_per_address=1))
    admission.enter(Peer("2001:db8::1"))
    assert admission.refusal("2001:db8::2")
    assert admission.refusal("2001:db8:0:1::1") is None


def test_ipv4_addresses_in_ipv6_notation_are_counted_apart():
    admission = Admission(Limits(connections_per_address=1))
    admission.enter(Peer("::ffff:192.0.2.1"))
    assert admission.refusal("192.0.2.1")
    assert admission.refusal("::ffff:192.0.2.2") is None


def test_a_banned_address_is_refused_at_once_and_a_banned_key_at_its_login():
    admission = Admission(Limits(), Bans({HERE, "SHA256:eve"}))
    assert (admission.refusal(HERE), admission.refusal(THERE)) == (BANNED, None)
    assert admission.login_refusal("SHA256:eve", THERE) == BANNED
    assert admission.login_refusal("SHA256:ann", THERE) is None
    assert admission.login_refusal(None, THERE) is None


def test_an_allow_list_admits_its_keys_and_no_guest():
    allowed = SimpleNamespace(allows=lambda *asked: asked == ("SHA256:ann", HERE))
    admission = Admission(Limits(), allowed=allowed)
    assert admission.login_refusal("SHA256:ann", HERE) is None
    for refused in (("SHA256:ann", THERE), ("SHA256:bo", HERE), (None, HERE)):
        assert admission.login_refusal(*refused) == NOT_LISTED


def test_a_new_ban_dismisses_only_whom_it_names():
    bans = Bans(set())
    admission = Admission(Limits(), bans)
    peers = [Peer(HERE), Peer(THERE, "SHA256:eve"), Peer(THERE, "SHA256:ann")]
    for peer in peers:
        admission.enter(peer)
    bans.subjects = {HERE, "SHA256:eve"}
    assert admission.drop_banned() == 2
    assert [peer.told for peer in peers] == [[BANNED], [BANNED], []]
