"""Every test here runs on both stores, and one that asks for `transport` runs over each."""

import pytest

from tests.support.games import KEY
from tests.support.transports import Multiplexed, Unary


@pytest.fixture(autouse=True)
def _on_each_store(each_store):
    pass


@pytest.fixture(params=["unary", "multiplex"])
async def transport(request, server):
    if request.param == "unary":
        yield Unary(server)
    else:
        multiplexed = Multiplexed(server)
        yield multiplexed
        await multiplexed.close()


@pytest.fixture
def key():
    return KEY


@pytest.fixture
async def platform(start_server, key):
    """A server with an API key, which also allows guests."""
    return await start_server(api_keys=(key,), allow_guests=True)
