"""Requests and stores that several tests here use."""

import asyncio

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.store.memory import MemoryStore
from tests.support.games import count

CALLS = ("grpc", "connect_json", "grpc_web")
STREAMS = ("multiplex", "websocket_proto")


def opening_bid(game, turn_number=1):
    return pb.SubmitBidRequest(game_id=game.id, turn_number=turn_number, bid=count(1, 2))


def bid_command(game, turn_number=1):
    bid = opening_bid(game, turn_number)
    return pb.Command(id=turn_number, token=game.tokens[1], submit_bid=bid)


def stale_command(game):
    return bid_command(game, 99)


def at_once(calls):
    """Starts them all. The result has each one's answer or exception."""
    return asyncio.gather(*calls, return_exceptions=True)


def cause_of(error):
    return error.metadata["cause"]


class RecordingStore(MemoryStore):
    """`log` has the id of each game that was loaded, and "commit" for each change."""

    def __init__(self):
        super().__init__()
        self.log = []
        self.on_commit = lambda: None

    async def load(self, game_id):
        self.log.append(game_id)
        return await super().load(game_id)

    async def commit(self, before, after, events):
        self.log.append("commit")
        self.on_commit()
        return await super().commit(before, after, events)


class DistantStore(MemoryStore):
    """After `delay_next_load`, one load waits until `go` is set."""

    traits = replace(MemoryStore.traits, remote=True)

    def __init__(self):
        super().__init__()
        self.waiting, self.go = asyncio.Event(), asyncio.Event()
        self._delays = False

    def delay_next_load(self):
        self._delays = True

    async def load(self, game_id):
        if self._delays:
            self._delays = False
            self.waiting.set()
            await self.go.wait()
        return await super().load(game_id)
