"""Callers that a server tells apart: each has an address, which a trusted proxy passes on."""

from ipaddress import ip_network

from liarsdice import v1 as pb
from tests.support.server import bearer
from tests.support.wires.native import as_refused

# A trusted proxy turns the limits on. The rate is one that no test reaches.
EXPOSED = {"trusted_proxies": (ip_network("127.0.0.1"),), "guest_rate": 10**6}


class Caller:
    def __init__(self, server, number, credential=None):
        self.server, self.credential = server, credential
        self._address = f"198.51.100.{number}"

    async def call(self, request, token=None):
        rpc = getattr(self.server.stub, type(request).__name__.removesuffix("Request"))
        metadata = (*bearer(token or self.credential), ("x-forwarded-for", self._address))
        with as_refused():
            return await rpc(request, metadata=metadata)

    async def view(self, seated):
        """For a response of JoinGame, QuickMatch or Rematch, as is `leave`."""
        return (await self.call(pb.GetGameRequest(), seated.token)).view

    async def leave(self, seated, **fields):
        await self.call(pb.LeaveGameRequest(game_id=seated.view.game_id, **fields), seated.token)
