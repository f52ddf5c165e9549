import pytest

from liarsdice import Client
from tests.clients.python.helpers import TEST_RETRY
from tests.terminal.driver import TerminalDriver


@pytest.fixture
async def client(server):
    async with Client(server.address, retry=TEST_RETRY) as client:
        yield client


@pytest.fixture
async def open_terminal(client):
    terminals = []

    def open_terminal(game, interactive=True, **options):
        terminals.append(TerminalDriver(game, interactive=interactive, **options))
        return terminals[-1]

    yield open_terminal
    for terminal in terminals:
        await terminal.close()
