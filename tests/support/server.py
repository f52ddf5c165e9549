"""A real server on a real socket, in the test's own process, with a manual clock and loaded dice.

Fixtures: `server` is an open server on the memory store. `start_server(**settings)` starts others,
and takes any field of Settings, Policy or Limits; give two the same `clock` and a `store` each to
make replicas. A test that also asks for `each_store` runs on memory and again on Valkey.
"""

import asyncio
import dataclasses
import random
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace

import grpc
import pytest

from liarsdice import v1 as pb
from liarsdice_server.app import App
from liarsdice_server.config.settings import Limits, Settings
from liarsdice_server.runtime import matchmaking
from liarsdice_server.store.factory import make_store
from liarsdice_server.tables.policy import Policy
from tests.support.clock import ManualClock
from tests.support.dice import LoadedDice
from tests.support.waiting import WAIT_LIMIT


class RunningServer:
    def __init__(self, app, channel, clock, dice):
        self.app = app
        self.address = app.address
        self.channel = channel
        self.stub = pb.GameServiceStub(channel)
        self.clock = clock
        self.dice = dice
        self.store = app.host.keeper.store
        self._scheduler = app.host.keeper.scheduler
        self._duties_in_hand = 0
        see_to = app.host.duties._see_to

        async def counted(game_id):
            self._duties_in_hand += 1
            try:
                await see_to(game_id)
            finally:
                self._duties_in_hand -= 1

        app.host.duties._see_to = counted

    async def settle(self):
        """Waits until all that is due has been done, except for posts to a webhook."""
        async with asyncio.timeout(WAIT_LIMIT):
            while self._scheduler.has_due or self._duties_in_hand:
                await asyncio.sleep(0.001 if self.store.traits.remote else 0)

    async def advance(self, seconds):
        """Lets time pass, and everything happen at the moment that it is due."""
        until = self.clock.now() + round(seconds * 1000)
        await self.settle()
        while self.clock.now() < until:
            queue = self._scheduler._queue
            self.clock.set(max(min(queue[0][0], until) if queue else until, self.clock.now()))
            await self.settle()

    async def jump(self, seconds):
        """As if the server had been frozen for that long."""
        self.clock.set(self.clock.now() + round(seconds * 1000))
        await self.settle()


def settings_from(**choices):
    def those_of(kind):
        names = [field.name for field in dataclasses.fields(kind)]
        return {name: choices.pop(name) for name in names if name in choices}

    # A busy test machine must not make the server shed games.
    limits = Limits(**{"max_lag": 0} | those_of(Limits))
    policy = Policy(**{"allow_seeds": True} | those_of(Policy))
    return Settings(**{"listen": "127.0.0.1:0", "limits": limits, "policy": policy} | choices)


@asynccontextmanager
async def running_server(*, store=None, clock=None, dice=None, **choices):
    clock, dice = clock or ManualClock(), dice or LoadedDice()
    app = App(settings_from(dice=dice, **choices), store, clock)
    await app.start()
    try:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        async with grpc.aio.insecure_channel(app.address, options) as channel:
            yield RunningServer(app, channel, clock, dice)
    finally:
        await app.stop()


@pytest.fixture(params=["memory", "valkey"])
def each_store(request):
    return request.getfixturevalue("valkey") if request.param == "valkey" else None


@pytest.fixture
def store_location(request):
    both = "each_store" in request.fixturenames
    return request.getfixturevalue("each_store") if both else None


@pytest.fixture
def same_luck(request):
    """The dice, bots and ids of a test's games are the same in every run of it."""
    chance = random.Random(request.node.name)
    seeded = SimpleNamespace(token_bytes=chance.randbytes, randbelow=chance.randrange)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matchmaking, "secrets", seeded)
        yield


@pytest.fixture
async def start_server(store_location, same_luck):
    async with AsyncExitStack() as stack:

        async def start(**choices):
            choices.setdefault("store", make_store(store_location))
            return await stack.enter_async_context(running_server(**choices))

        yield start


@pytest.fixture
async def server(start_server):
    return await start_server()


def bearer(credential):
    """Metadata for a call; None makes a guest."""
    return () if credential is None else (("authorization", f"Bearer {credential}"),)
