"""Every test here runs on both stores, and one that asks for `way` over both kinds of call too."""

import pytest

from tests.support.games import KEY
from tests.support.transports import Multiplexed, Unary


@pytest.fixture(autouse=True)
def _on_each_store(each_store):
    pass


@pytest.fixture(params=["unary", "multiplex"])
async def way(request, rig):
    if request.param == "unary":
        yield Unary(rig)
    else:
        multiplexed = Multiplexed(rig)
        yield multiplexed
        await multiplexed.close()


@pytest.fixture
def key():
    return KEY


@pytest.fixture
async def platform(start_rig, key):
    """A server with an API key, which takes guests too."""
    return await start_rig(api_keys=(key,), allow_guests=True)
