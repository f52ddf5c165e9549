import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest

from liarsdice import Client
from tests.interop.player import TEST_RETRY
from tests.interop.toolchains import player_commands, stop_process
from tests.support.programs import ROOT
from tests.support.proxy import Proxy, seeded_plan


def plan_for(seat):
    return seeded_plan(seat, passes=1)


@dataclass
class Player:
    language: str
    process: asyncio.subprocess.Process
    proxy: Proxy

    async def ask(self, command):
        self.process.stdin.write(f"{command}\n".encode())
        answer = await self.process.stdout.readline()
        assert answer, f"the {self.language} player exited: see its standard error"
        return answer.decode().removesuffix("\n")


@pytest.fixture
def fault_plan():
    return plan_for


@pytest.fixture
async def players(server, fault_plan):
    """A process for each language, each behind its own proxy."""
    async with AsyncExitStack() as stack:
        players = []
        for seat, (language, command) in enumerate(player_commands().items(), 1):
            proxy = await stack.enter_async_context(Proxy(server.address, fault_plan(seat)))
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                *command, proxy.address, cwd=ROOT, stdin=pipe, stdout=pipe, limit=2**24
            )
            stack.push_async_callback(stop_process, process)
            players.append(Player(language, process, proxy))
        yield players


@pytest.fixture
async def client(server):
    """A direct connection to the server, with no proxy."""
    async with Client(server.address, retry=TEST_RETRY) as client:
        yield client
