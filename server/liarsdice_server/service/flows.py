"""Finds the flow of each call, for the transports."""

from collections.abc import Hashable
from functools import lru_cache, partial

from msgspec.structs import replace

from liarsdice_server.auth.credentials import Credentials
from liarsdice_server.fairness.flow import flow_of
from liarsdice_server.service.call import Call
from liarsdice_server.service.client_address import Networks, address_key

_CACHED_ADDRESSES = 1024
_LONGEST_FORWARDED = 1024  # which is more hops than are followed


class Flows:
    def __init__(self, credentials: Credentials, trusted_proxies: Networks) -> None:
        self._credentials = credentials
        self._key = lru_cache(_CACHED_ADDRESSES)(partial(address_key, trusted_proxies))

    def assign(self, call: Call, connection: Hashable, *, http2: bool) -> Call:
        address = self._key(call.peer, call.x_forwarded_for[-_LONGEST_FORWARDED:])
        is_platform = self._credentials.has_api_key(call.authorization)
        flow = flow_of(
            address, connection, call.authorization, is_platform=is_platform, http2=http2
        )
        return replace(call, flow=flow)
