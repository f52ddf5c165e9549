"""The address that a call comes from."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import unquote

from liarsdice_server.transport.grpc.status import Context

Address = IPv4Address | IPv6Address
Networks = tuple[IPv4Network | IPv6Network, ...]

_WITH_PORT = re.compile(r"\[([^\]]*)\](?::[0-9]+)?|([0-9.]+):[0-9]+")
_MOST_PROXIES = 16


def origin(context: Context, trusted_proxies: Networks) -> Address | None:
    # A peer reads "ipv4:192.0.2.1:4000" or "ipv6:%5B2001:db8::1%5D:4000".
    address = _address(unquote(context.peer()).partition(":")[2])
    if not trusted_proxies:
        return address
    metadata = context.invocation_metadata() or ()
    forwarded = ",".join(str(value) for key, value in metadata if key == "x-forwarded-for")
    # Each proxy adds its own peer at the end. Whatever a stranger added may be made up.
    for hop in reversed(forwarded.split(",")[-_MOST_PROXIES:]):
        trusted = address and any(address in network for network in trusted_proxies)
        if not (trusted and (earlier := _address(hop))):
            break
        address = earlier
    return address


def _address(text: str) -> Address | None:
    text = text.strip()
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
