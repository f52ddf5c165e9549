from contextlib import AsyncExitStack

import pytest

from liarsdice import Client
from tests.clients.python.helpers import TEST_RETRY
from tests.support.proxy import Proxy


@pytest.fixture
async def connect():
    async with AsyncExitStack() as stack:

        async def open_client(address, **options):
            return await stack.enter_async_context(
                Client(address, **{"retry": TEST_RETRY} | options)
            )

        yield open_client


@pytest.fixture
async def client(server, connect):
    return await connect(server.address)


@pytest.fixture
async def proxy(server):
    async with Proxy(server.address) as proxy:
        yield proxy


@pytest.fixture
async def proxied_client(proxy, connect):
    """A client that connects through `proxy`, so that the test can break its connection."""
    return await connect(proxy.address)


@pytest.fixture(params=["WatchGame", "Multiplex"])
async def carry(request):
    streams = []

    def carry(client, game):
        if request.param == "WatchGame":
            return game
        streams.append(client.multiplex())
        return streams[-1].carry(game)

    yield carry
    for stream in streams:
        await stream.close()
