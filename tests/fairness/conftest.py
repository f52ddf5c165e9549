"""In these tests every step costs the same CPU time, so the order of turns is not the machine's."""

import itertools
import re
from collections import Counter
from contextlib import AsyncExitStack

import pytest
from structlog.testing import capture_logs

from liarsdice_server.fairness import queue
from liarsdice_server.fairness.quota import Quota
from tests.support.games import KEY
from tests.support.load import BEHIND_A_PROXY, Stall, client_at
from tests.support.waiting import until

# A client left without reading its reply, or a call outlived the event loop of an earlier test.
_FROM_GRPC = re.compile("ExecuteBatchError|PollerCompletionQueue")


@pytest.fixture(autouse=True)
def _even_steps(monkeypatch):
    monkeypatch.setattr(queue, "perf_counter", itertools.count(step=0.002).__next__)


@pytest.fixture
async def held(monkeypatch):
    """What guests hold of each quota. All of it must be back once the servers have stopped."""
    held, add = Counter(), Quota.add

    def record(quota, flow, amount):
        add(quota, flow, amount)
        if not flow.is_platform:
            held[quota, flow.address, flow.connection] += amount

    monkeypatch.setattr(Quota, "add", record)
    yield held
    await until(lambda: not any(held.values()))


@pytest.fixture
def _no_errors_logged(caplog):
    with capture_logs() as logged:
        yield
    assert [entry for entry in logged if entry["log_level"] == "error"] == []
    errors = [each.getMessage() for each in caplog.get_records("call") if each.levelname == "ERROR"]
    assert [error for error in errors if not _FROM_GRPC.search(error)] == []


@pytest.fixture
async def start_server(held, _no_errors_logged, start_server, monkeypatch):
    """Its servers have a `stall`, and `client(address, transport)` connects to them."""
    async with AsyncExitStack() as stack:

        async def start(**choices):
            usual = BEHIND_A_PROXY | {"api_keys": (KEY,), "allow_guests": True}
            server = await start_server(**usual | choices)
            server.stall = Stall(server, monkeypatch)
            server.client = lambda address, name: stack.enter_async_context(
                client_at(address, server, name)
            )
            stack.callback(server.stall.end)
            return server

        yield start
