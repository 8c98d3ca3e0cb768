"""Which network addresses are on the public internet. Pure."""

from ipaddress import IPv6Address, ip_address, ip_network

# Python counts much outside this range as global: multicast, site-local, and forms that wrap an IPv4 address.
_GLOBAL_UNICAST = ip_network("2000::/3")
# In order: 6to4, Teredo and other special uses, documentation, 6to4's relays, and the IETF's own assignments.
_SPECIAL = [ip_network(each) for each in ("2002::/16", "2001::/23", "3fff::/20", "192.88.99.0/24", "192.0.0.0/24")]


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)
