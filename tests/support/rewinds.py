"""A real Valkey that loses every write since its last save.

Fixtures: `lossy_valkey` is that Valkey, and `start_replica()` starts a server on it. All the
replicas of a test share one clock.
"""

import asyncio

import pytest

from liarsdice_server.store.factory import make_store
from tests.support.clock import ManualClock
from tests.support.games import KEY
from tests.support.valkey import Valkey


class LossyValkey(Valkey):
    def __init__(self, folder):
        super().__init__(folder, "--enable-debug-command", "local")

    def save(self):
        assert self.cli("SAVE") == "OK"

    async def restart(self):
        """A crash, and a start from the save."""
        self.stop()
        await asyncio.to_thread(self.start)

    def rewind(self):
        """Back to the save with no connection lost, as in a failover behind a proxy."""
        assert self.cli("DEBUG", "RELOAD", "NOSAVE") == "OK"


@pytest.fixture
def lossy_valkey(tmp_path):
    with LossyValkey(tmp_path / "valkey") as valkey:
        yield valkey


@pytest.fixture
def start_replica(lossy_valkey, start_server):
    location, clock = lossy_valkey.location(), ManualClock()
    return lambda: start_server(
        store=make_store(location), clock=clock, api_keys=(KEY,), allow_guests=True
    )
