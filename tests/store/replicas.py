"""Servers on a Valkey or a cluster, and a client with which a test can tamper with it."""

from contextlib import AsyncExitStack, asynccontextmanager

from structlog.testing import capture_logs

from liarsdice import v1 as pb
from liarsdice_server.store.factory import make_store
from liarsdice_server.store.valkey.client import Client
from liarsdice_server.store.valkey.keys import Keys
from tests.support.clock import ManualClock
from tests.support.games import KEY
from tests.support.server import running_server
from tests.support.transports import call


def forfeit_after(seconds):
    return pb.Timing(turn_limit={"seconds": seconds}, on_timeout=pb.ON_TIMEOUT_FORFEIT)


async def listed(server):
    return [view.game_id for view in (await call(server, pb.ListGamesRequest(), KEY)).games]


class Replicas:
    def __init__(self, servers, location, client, stack, logged):
        self.servers, self.location, self.clock = servers, location, ManualClock()
        self.keys = Keys(location.prefix)
        self._client, self._stack, self._logged = client, stack, logged

    async def start(self, **choices):
        settings = {"clock": self.clock, "api_keys": (KEY,), "allow_guests": True} | choices
        server = running_server(store=make_store(self.location), **settings)
        return await self._stack.enter_async_context(server)

    async def run(self, *command):
        return await self._client.glide.custom_command(list(command))

    def configure(self, *settings):
        for node in getattr(self.servers, "nodes", [self.servers]):
            assert node.cli("CONFIG", "SET", *settings) == "OK"

    def logged(self, event):
        return [line for line in self._logged if line["event"] == event]

    def record_key(self, game_id):
        return self.keys.of(game_id).game(game_id)

    def log_key(self, game_id):
        return self.keys.of(game_id).events(game_id)


@asynccontextmanager
async def replicas_on(servers):
    location = servers.location()
    with capture_logs() as logged:
        async with Client(location, None) as client, AsyncExitStack() as stack:
            yield Replicas(servers, location, client, stack, logged)
