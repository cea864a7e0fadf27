"""Which IP addresses a link or a redirect may reach. Whoever writes a feed must not reach our network."""

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

from stream_app.errors import UserError

_NAT64 = IPv6Network("64:ff9b::/96")
# Some versions of Python call these global: protocol assignments, and one cloud's host agent.
_INTERNAL = (IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32"))


@dataclass(frozen=True)
class AddressRule:
    """Public addresses, and those of the networks that the operator allows."""

    networks: tuple[IPv4Network | IPv6Network, ...] = ()
    allows_any: bool = False

    @classmethod
    def parse(cls, values: Iterable[str]) -> Self:
        names = ",".join(values).replace(",", " ").split()
        try:
            networks = tuple(ip_network(name, strict=False) for name in names if name != "any")
        except ValueError as error:
            raise UserError(
                f"--allow-address takes `any`, or a network such as 10.0.0.0/8: {error}"
            ) from None
        return cls(networks, "any" in names)

    def allows(self, text: str) -> bool:
        address = _destination(ip_address(text))
        return self.allows_any or any(address in each for each in self.networks) or _is_public(address)


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address may only stand for one of IPv4."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address.is_site_local:
        return False
    is_special = address.is_multicast or address.is_reserved or any(address in each for each in _INTERNAL)
    return address.is_global and not is_special
