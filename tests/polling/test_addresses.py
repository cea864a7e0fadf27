"""The rule alone. Nothing here opens a socket."""

import pytest

from stream_app.errors import UserError
from stream_app.polling.addresses import AddressRule

NOT_PUBLIC = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.100
168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1
::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_needs_leave(address):
    assert not AddressRule().allows(address)
    assert AddressRule.parse(["any"]).allows(address)


@pytest.mark.parametrize(
    "address", ["1.2.3.4", "172.32.0.1", "2600::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"]
)
def test_a_public_address_is_allowed(address):
    assert AddressRule().allows(address)


def test_the_operator_allows_networks_and_no_more():
    rule = AddressRule.parse(["10.1.0.0/16, fd00::/8", "127.0.0.1"])
    assert all(map(rule.allows, ["10.1.9.9", "::ffff:10.1.9.9", "fd00::5", "127.0.0.1"]))
    assert not any(map(rule.allows, ["10.2.0.1", "127.0.0.2", "::1"]))
    with pytest.raises(UserError, match="intranet"):
        AddressRule.parse(["intranet"])
