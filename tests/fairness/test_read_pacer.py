"""The HTTP port may put a read off, but loses and reorders nothing."""

import asyncio
import json
import random
import ssl
from contextlib import AsyncExitStack, contextmanager

import pytest
import uvloop

from liarsdice import v1 as pb
from liarsdice_server.config.certificates import read_certificates
from liarsdice_server.transport.http import read_pacer
from liarsdice_server.transport.http.read_pacer import ReadPacer
from tests.fairness.calls import RecordingStore
from tests.platform.certificates import issue
from tests.support.games import create
from tests.support.load import ELSEWHERE, HERE
from tests.support.server import running_server
from tests.support.waiting import until
from tests.transport import wire

CLIENTS = 6
SIZES = (0, 0, 0, 100, 5000, 40_000, 300_000)


@pytest.fixture
def deferred(monkeypatch):
    """Every read is put off. This lists their addresses."""
    deferred, defer = [], ReadPacer.defer

    def record(pacer, address, resume):
        deferred.append(address)
        defer(pacer, address, resume)

    monkeypatch.setattr(read_pacer, "_AT_ONCE", 0)
    monkeypatch.setattr(read_pacer, "_FROM_BACKLOG", 0.5)
    monkeypatch.setattr(ReadPacer, "defer", record)
    return deferred


class Pieces:
    """Takes the place of a wire's writer, and sends what it was given in random pieces."""

    def __init__(self, sock, rng):
        self._writer, self._rng, self._unsent = sock.writer, rng, b""
        sock.writer = self

    def write(self, data):
        self._unsent += data

    async def send(self):
        while self._unsent:
            size = self._rng.choice([1, 30, 2000, 70_000, 200_000])
            self._writer.write(self._unsent[:size])
            self._unsent = self._unsent[size:]
            for _ in range(self._rng.randrange(4)):
                await asyncio.sleep(0)


async def pipelined_requests(sock, rng):
    """Each is refused in a way that shows which it was, and that it arrived whole."""
    pieces, names = Pieces(sock, rng), [f"field{number}" for number in range(40)]
    for name in names:
        sock.send_post("GetGame", b'{%s"%s":1}' % (b" " * rng.choice(SIZES), name.encode()))
    await pieces.send()
    assert [(await sock.response()).json["metadata"]["field"] for _ in names] == names


def send_unwatch(sock, number, padding=0):
    message = json.dumps({"commands": [{"id": number, "unwatch": {}}]}).encode()
    sock.send_frame(wire.TEXT, b" " * padding + message)


async def answered_ids(sock, count):
    ids = []
    while len(ids) < count:
        ids += [update["id"] for update in await sock.updates()]
    return ids


async def frames(sock, rng):
    assert (await sock.upgrade()).status == 101
    pieces, ids = Pieces(sock, rng), list(range(1, 41))
    for number in ids:
        send_unwatch(sock, number, rng.choice(SIZES))
    await pieces.send()
    assert await answered_ids(sock, len(ids)) == ids


# The two loops differ in what they deliver after reading is paused. The server runs on uvloop.
@pytest.mark.parametrize("loop", [asyncio.new_event_loop, uvloop.new_event_loop], ids=["std", "uv"])
@pytest.mark.parametrize("secure", [False, True], ids=["plain", "tls"])
@pytest.mark.parametrize("talk", [pipelined_requests, frames])
def test_bursts_arrive_whole_and_in_order(deferred, tmp_path, loop, secure, talk):
    tls, options = None, {}
    if secure:
        authority = issue(tmp_path, "authority")
        leaf = issue(tmp_path, "server", authority)
        tls = read_certificates(leaf.cert, leaf.key, None)
        context = ssl.create_default_context(cafile=authority.cert)
        options = {"ssl": context, "server_hostname": "127.0.0.1"}

    async def client(server, seed):
        async with wire.connect(server.http_address, **options) as sock:
            await talk(sock, random.Random(seed))

    async def main():
        async with running_server(tls=tls) as server:
            await asyncio.gather(*(client(server, seed) for seed in range(CLIENTS)))

    with asyncio.Runner(loop_factory=loop) as runner:
        runner.run(main())
    assert len(deferred) > 2 * CLIENTS


@contextmanager
def pacer_stopped(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(read_pacer, "_FROM_BACKLOG", 0)
        patch.setattr(read_pacer, "_WHILE_ACCEPTING", 0)
        yield


async def test_a_small_frame_does_not_pass_one_that_waits(deferred, server, held, monkeypatch):
    async with wire.websocket(server.http_address) as sock:
        server.stall.begin()
        send_unwatch(sock, 1)
        await server.stall.until_waiting(1)
        send_unwatch(sock, 2, padding=33_000)
        await until(held.total)
        await server.app.intake.drained()
        with pacer_stopped(monkeypatch):
            deferred.clear()
            send_unwatch(sock, 3)
            await until(lambda: deferred)
            server.stall.end()
            assert await answered_ids(sock, 2) == [1, 2]
            send_unwatch(sock, 4)
            await server.stub.CreateGame(pb.CreateGameRequest(open_seats=2))  # by now it is read
        assert await answered_ids(sock, 2) == [3, 4]


async def test_addresses_take_turns_in_a_burst(start_server):
    server = await start_server(store=RecordingStore())
    server.app.queue.is_busy = lambda: False
    flooded, game = await create(server), await create(server)
    senders = [(HERE, flooded)] * 200 + [(ELSEWHERE, game)]
    async with AsyncExitStack() as stack:
        socks = [
            await stack.enter_async_context(wire.connect(server.http_address)) for _ in senders
        ]
        await until(lambda: server.app.count_clients() == len(socks))
        server.store.log.clear()
        for sock, (address, its) in zip(socks, senders, strict=True):
            headers = {"x-forwarded-for": address} | wire.authorized(its.tokens[1])
            sock.send_post("GetGame", b"", headers)
        assert {(await sock.response()).status for sock in socks} == {200}
    assert server.store.log.index(game.id) < 100


@pytest.mark.parametrize("what", ["request", "frame"])
@pytest.mark.parametrize("ending", ["close", "reset", "shutdown"])
async def test_a_connection_that_ends_while_its_read_waits(
    deferred, start_server, held, monkeypatch, what, ending
):
    server = await start_server(grace=100)
    async with wire.connect(server.http_address) as sock:
        if what == "frame":
            await sock.upgrade()
        deferred.clear()
        with pacer_stopped(monkeypatch):
            if what == "frame":
                sock.send_frame(wire.TEXT, b" " * 40_000)
            else:
                sock.send_post("GetGame", b" " * 40_000)
            await until(lambda: deferred and held.total())
            if ending == "shutdown":
                await server.app.stop()
            else:
                sock.writer.close() if ending == "close" else sock.writer.transport.abort()
                await asyncio.sleep(0)
    await until(lambda: not (server.app.count_clients() or any(held.values())))
    if ending != "shutdown":
        assert (await wire.post(server, "CreateGame", {"openSeats": 2})).status == 200
