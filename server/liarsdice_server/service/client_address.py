"""The address that a call comes from, and the account that its limits are counted on."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from liarsdice_server.service.call import Call
from liarsdice_server.tables.ids import login_key
from liarsdice_server.tables.permissions import Caller, Login, Platform

Address = IPv4Address | IPv6Address
Networks = tuple[IPv4Network | IPv6Network, ...]

_WITH_PORT = re.compile(r"\[([^\]]*)\](?::[0-9]+)?|([0-9.]+):[0-9]+")
_MAX_PROXIES = 16


def caller_key(caller: Caller, call: Call, trusted_proxies: Networks) -> str:
    """A JWT's subject, or else the address. It is empty for the platform, which has no limits."""
    if isinstance(caller, Platform):
        return ""
    if isinstance(caller, Login):
        return login_key(caller.player_id)
    return address_key(trusted_proxies, call.peer, call.x_forwarded_for)


def address_key(trusted_proxies: Networks, peer: str, x_forwarded_for: str) -> str:
    """An IPv4 address, or the /64 that one IPv6 subscriber has."""
    address = client_address(peer, x_forwarded_for, trusted_proxies)
    return f"address:{address.packed[:8].hex() if address else ''}"


def client_address(peer: str, x_forwarded_for: str, trusted_proxies: Networks) -> Address | None:
    address = _parse(peer)
    # Each proxy appends its own peer. Anything that an untrusted one added may be forged.
    for hop in reversed(x_forwarded_for.split(",")[-_MAX_PROXIES:]):
        trusted = address and any(address in network for network in trusted_proxies)
        if not (trusted and (earlier := _parse(hop))):
            break
        address = earlier
    return address


def _parse(text: str) -> Address | None:
    text = text.strip()
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
