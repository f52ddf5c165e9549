"""Unary calls and Multiplex behind one interface, so that the same tests run over both."""

import asyncio
import itertools
from collections import defaultdict
from contextlib import contextmanager

import grpc
import pytest

from liarsdice import v1 as pb
from tests.support.server import bearer
from tests.support.waiting import WAIT_LIMIT

MOVES = {
    pb.SubmitBidRequest: ("SubmitBid", "submit_bid"),
    pb.CallLiarRequest: ("CallLiar", "call_liar"),
    pb.CallSpotOnRequest: ("CallSpotOn", "call_spot_on"),
}


class Refused(Exception):
    def __init__(self, code, reason, message):
        super().__init__(code, reason, message)
        self.code, self.reason, self.message = code, reason, message


@contextmanager
def as_refused():
    try:
        yield
    except grpc.aio.AioRpcError as error:
        reason = dict(error.trailing_metadata() or ()).get("liarsdice-reason")
        raise Refused(error.code(), reason, error.details()) from None


@contextmanager
def refused(reason, saying=""):
    with pytest.raises(Refused) as caught, as_refused():
        yield caught
    assert caught.value.reason == reason, caught.value
    assert saying in caught.value.message


async def call(server, request, credential=None):
    """The unary call that takes this request."""
    method = getattr(server.stub, type(request).__name__.removesuffix("Request"))
    with as_refused():
        return await method(request, metadata=bearer(credential))


def narrow_channel(server):
    """Its window never grows, so an unread stream soon blocks the server's writes."""
    options = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]
    return grpc.aio.insecure_channel(server.address, options)


class Watching:
    def __init__(self, read, stop):
        self._read = read
        self.stop = stop

    async def next(self):
        """The next message, or None once the watch has ended with OK."""
        async with asyncio.timeout(WAIT_LIMIT):
            return await self._read()

    async def until(self, revision):
        """The events up to a view of that revision, and the view."""
        events = []
        while True:
            message = await self.next()
            events += message.events
            if message.view.revision >= revision:
                return events, message.view

    async def rest(self):
        messages = []
        while (message := await self.next()) is not None:
            messages.append(message)
        return messages


class Unary:
    def __init__(self, server):
        self.server = server

    async def move(self, request, credential):
        """The revision of the move's last event."""
        return (await call(self.server, request, credential)).events[-1].revision

    async def watch(self, request, credential):
        stream = self.server.stub.WatchGame(request, metadata=bearer(credential))

        async def read():
            with as_refused():
                message = await stream.read()
            return None if message is grpc.aio.EOF else message

        async def stop():
            stream.cancel()

        return Watching(read, stop)


class Multiplexed:
    def __init__(self, server):
        self.server = server
        self._stream = server.stub.Multiplex()
        self._ids = itertools.count(1)
        self._updates = defaultdict(asyncio.Queue)
        self._writing = asyncio.Lock()
        self._reader = asyncio.create_task(self._read())

    async def move(self, request, credential):
        sent = await self._send(credential, **{MOVES[type(request)][1]: request})
        return (await self._next(sent)).ack.revision

    async def watch(self, request, credential):
        sent = await self._send(credential, watch=request)

        async def read():
            update = await self._next(sent)
            return None if update.HasField("watch_ended") else update.watch

        async def stop():
            await self._next(await self._send(None, unwatch=pb.Unwatch(id=sent)))

        return Watching(read, stop)

    async def _send(self, credential, **kind):
        command = pb.Command(id=next(self._ids), token=credential, **kind)
        async with self._writing:
            await self._stream.write(pb.MultiplexRequest(commands=[command]))
        return command.id

    async def _next(self, command_id):
        update = await self._updates[command_id].get()
        if update.HasField("error"):
            code = next(code for code in grpc.StatusCode if code.value[0] == update.error.code)
            raise Refused(code, update.error.reason, update.error.message)
        return update

    async def _read(self):
        async for message in self._stream:
            for update in message.updates:
                self._updates[update.id].put_nowait(update)

    async def close(self):
        self._stream.cancel()
        await asyncio.gather(self._reader, return_exceptions=True)
