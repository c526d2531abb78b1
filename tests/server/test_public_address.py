import pytest

from dirtyaces_server.errors import StartupError
from dirtyaces_server.public_address import public_address


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("cards.example", ("cards.example", None)),
        (" https://cards.example/ ", ("cards.example", None)),
        ("cards.example/", ("cards.example", None)),
        ("ssh://cards.example:22", ("cards.example", 22)),
        ("192.0.2.1:2200", ("192.0.2.1", 2200)),
        ("2001:db8::1", ("2001:db8::1", None)),
        ("[2001:db8::1]:2200", ("2001:db8::1", 2200)),
    ],
)
def test_an_address_is_taken_as_it_is_commonly_written(written, meant):
    assert public_address(written) == meant


@pytest.mark.parametrize(
    "written",
    [
        "https://cards.example:8443",
        "cards.example/table",
        "ann@cards.example",
        "ssh cards.example",
        "cards.example:99999",
        "cards.example:0",
        "cards.example:ssh",
        "-oProxyCommand",
        "https://",
    ],
)
def test_what_would_make_a_broken_invitation_is_refused(written):
    with pytest.raises(StartupError, match="--public-address"):
        public_address(written)
