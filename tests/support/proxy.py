"""A loopback TCP proxy that loses requests, replies and connections.

    async with Proxy(server.address, seeded_plan(7)) as proxy:
        ...  # point the client at proxy.address

A plan picks a fault for each request that carries a request id (a UUID) not seen before, so a retry
always gets through. Watches are cut with the connection that they share. Faults need plain HTTP/2;
anything else, such as a server's own TLS, is passed on unread, and can be cut or frozen.
"""

import asyncio
import contextlib
import enum
import random
import re
from collections import Counter, defaultdict, deque

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
FRAME_HEAD, DATA, HEADERS, END_STREAM = 9, 0, 1, 1
REQUEST_ID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Fault(enum.Enum):
    PASS = enum.auto()
    LOSE_REQUEST = enum.auto()  # The server never gets the whole request.
    LOSE_REPLY = enum.auto()  # The server answers, and the client never gets the reply.


def seeded_plan(seed, passes=2):
    """Endless shuffled runs of one lost request, one lost reply and `passes` untouched calls."""
    shuffler = random.Random(seed)
    run = [Fault.LOSE_REQUEST, Fault.LOSE_REPLY, *[Fault.PASS] * passes]
    while True:
        yield from shuffler.sample(run, len(run))


class Proxy:
    """Forwards to `target`, a loopback "host:port" that may be changed between connections.

    With `tls`, a server's SSLContext, it terminates TLS as a load balancer does.
    """

    def __init__(self, target, plan=(), tls=None):
        self.target = target
        self.connections = 0  # accepted so far
        self.losses = Counter()  # by Fault, as they really happened
        self._plan = iter(plan)
        self._tls = tls
        self._ordered = deque()
        self._seen_ids = set()
        self._connections = {}

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._connections.values())

    def cut(self):
        """Drops every open connection."""
        for connection in self._connections:
            connection.cut()

    def freeze(self):
        """Makes every open connection go silent, as a dead network does. New ones work."""
        for connection in self._connections:
            connection.frozen = True

    def lose_next_request(self):
        """Disconnects before the next request arrives, even a retry. Repeated calls queue."""
        self._ordered.append(Fault.LOSE_REQUEST)

    def lose_next_reply(self):
        """Disconnects at the reply to the next request, even a retry. Repeated calls queue."""
        self._ordered.append(Fault.LOSE_REPLY)

    def fault_for(self, request):
        new_ids = set(REQUEST_ID.findall(request)) - self._seen_ids
        self._seen_ids |= new_ids
        if self._ordered:
            return self._ordered.popleft()
        return next(self._plan, Fault.PASS) if new_ids else Fault.PASS

    async def _serve(self, reader, writer):
        self.connections += 1
        connection = _Connection(self, writer)
        self._connections[connection] = asyncio.current_task()
        try:
            with contextlib.suppress(OSError):
                if self._server.is_serving():
                    await connection.run(reader)
        finally:
            connection.cut()
            del self._connections[connection]


class _Connection:
    """One client connection, and the matching one to the server."""

    def __init__(self, proxy, client):
        self.frozen = False
        self._proxy = proxy
        self._client = client
        self._server = None
        self._requests = defaultdict(bytes)
        self._streams_to_cut = set()

    def cut(self):
        for writer in filter(None, [self._client, self._server]):
            writer.transport.abort()

    async def run(self, from_client):
        host, _, port = self._proxy.target.rpartition(":")
        from_server, self._server = await asyncio.open_connection(host.strip("[]"), int(port))
        try:
            opening = await from_client.readexactly(len(PREFACE))
        except asyncio.IncompleteReadError:
            return
        self._server.write(opening)
        read = _read_frame if opening == PREFACE else _read_bytes
        await asyncio.gather(
            self._pump(read, from_client, self._server, self._loses_request),
            self._pump(read, from_server, self._client, self._loses_reply),
        )

    async def _pump(self, read, reader, writer, loses):
        with contextlib.suppress(OSError, asyncio.IncompleteReadError):
            while (chunk := await read(reader)) and not writer.is_closing():
                if self.frozen:
                    continue
                if read is _read_frame and loses(chunk):
                    self.cut()
                    return
                writer.write(chunk)
                await writer.drain()
        writer.close()

    def _loses_request(self, frame):
        kind, ends, stream = _head_of(frame)
        if kind != DATA or stream in self._streams_to_cut:
            return False
        self._requests[stream] += frame[FRAME_HEAD:]
        request = self._requests[stream]
        # A server may act on a whole message without waiting for the end of the stream.
        whole = len(request) == 5 + int.from_bytes(request[1:5])
        fault = self._proxy.fault_for(request) if whole and len(frame) > FRAME_HEAD else Fault.PASS
        if ends:
            del self._requests[stream]
        if fault is Fault.LOSE_REPLY:
            self._streams_to_cut.add(stream)
        elif fault is Fault.LOSE_REQUEST:
            self._proxy.losses[fault] += 1
        return fault is Fault.LOSE_REQUEST

    def _loses_reply(self, frame):
        kind, ends, stream = _head_of(frame)
        # Opening headers may come before the server has acted; a message or trailers cannot.
        lost = stream in self._streams_to_cut and (kind == DATA or (kind == HEADERS and ends))
        if lost:
            self._proxy.losses[Fault.LOSE_REPLY] += 1
        return lost


async def _read_bytes(reader):
    return await reader.read(65536)


async def _read_frame(reader):
    head = await reader.readexactly(FRAME_HEAD)
    return head + await reader.readexactly(int.from_bytes(head[:3]))


def _head_of(frame):
    return frame[3], bool(frame[4] & END_STREAM), int.from_bytes(frame[5:FRAME_HEAD])
