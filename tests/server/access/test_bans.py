from dirtyaces_server.access.bans import Bans


def test_a_ban_covers_its_network_in_either_notation():
    banned = Bans({"192.0.2.0/24", "2001:db8::/64", "SHA256:eve"})
    assert all(banned(None, each) for each in ("192.0.2.9", "::ffff:192.0.2.9", "2001:db8::9"))
    assert banned("SHA256:eve", "198.51.100.1") and not banned("SHA256:ann", "198.51.100.1")
