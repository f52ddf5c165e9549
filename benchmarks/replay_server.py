"""A bare gRPC server that replays recorded games. Its CPU per move is the benchmark's "floor".

It sends the same messages as the real server did, whatever moves it receives. It has no rules,
authentication or idempotency.
"""

import asyncio
import json
import pickle
import sys
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Any

import grpc
import uvloop

from liarsdice import v1 as pb
from liarsdice_server.service.registry import SERVICE
from liarsdice_server.tables.encoding.wire import VARINT, nest, tag
from liarsdice_server.transport.grpc.server import OPTIONS

_UPDATES = tag(pb.MultiplexResponse, "updates")
_ID, _ACK = tag(pb.Update, "id"), tag(pb.Update, "ack")
_ENCODED_ACK = nest(_ACK, pb.Ack(revision=100).SerializeToString())


@dataclass
class Recording:
    created: bytes
    replies: list[bytes] = field(default_factory=list)
    watch_messages: dict[str, list[bytes]] = field(default_factory=dict)
    """By seat token: the first message of the seat's watch, then one for each move."""


class _Outbox:
    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.filled = asyncio.Event()

    def add(self, part: bytes) -> None:
        self.parts.append(part)
        self.filled.set()

    async def take(self) -> bytes:
        await self.filled.wait()
        self.filled.clear()
        parts, self.parts = self.parts, []
        return b"".join(parts)


class _Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._moves = 0
        self._watches: list[tuple[_Outbox, list[bytes]]] = []

    def watch(self, outbox: _Outbox, messages: list[bytes]) -> None:
        self._watches.append((outbox, messages))
        outbox.add(messages[0])

    def move(self) -> bytes:
        self._moves += 1
        for outbox, messages in self._watches:
            outbox.add(messages[self._moves])
        return self.recording.replies[self._moves - 1]


class _ReplayService:
    def __init__(self, recordings: list[Recording]) -> None:
        self._recordings = cycle(recordings)
        self._games: dict[str, _Replay] = {}

    async def create(self, raw: bytes, context: Any) -> bytes:
        recording = next(self._recordings)
        created = pb.CreateGameResponse.FromString(recording.created)
        created.view.game_id = str(len(self._games)).zfill(len(created.view.game_id))
        self._games[created.view.game_id] = _Replay(recording)
        return created.SerializeToString()

    async def move(self, raw: bytes, context: Any) -> bytes:
        # The game's id is the first field, after its tag and length.
        return self._games[raw[2 : 2 + raw[1]].decode()].move()

    async def watch(self, raw: bytes, context: Any) -> None:
        game = self._games[pb.WatchGameRequest.FromString(raw).game_id]
        token = dict(context.invocation_metadata())["authorization"].removeprefix("Bearer ")
        messages, outbox = game.recording.watch_messages[token], _Outbox()
        game.watch(outbox, messages)
        for _ in messages:
            await context.write(await outbox.take())

    async def multiplex(self, requests: object, context: Any) -> None:
        outbox = _Outbox()
        reader = asyncio.create_task(self._read(context, outbox))
        try:
            while True:
                await context.write(await outbox.take())
        finally:
            reader.cancel()

    async def _read(self, context: Any, outbox: _Outbox) -> None:
        while (raw := await context.read()) is not grpc.aio.EOF:
            for command in pb.MultiplexRequest.FromString(raw).commands:
                kind = command.WhichOneof("kind") or ""
                game = self._games[getattr(command, kind).game_id]
                if kind == "watch":
                    game.watch(
                        outbox, _updates(command.id, game.recording.watch_messages[command.token])
                    )
                else:
                    outbox.add(nest(_UPDATES, _ID + VARINT[command.id] + _ENCODED_ACK))
                    game.move()


def _updates(watch_id: int, watch_messages: list[bytes]) -> list[bytes]:
    """Wraps the messages for Multiplex. This runs when a watch opens, outside the timed slices."""
    updates = [
        _ID + VARINT[watch_id] + nest(tag(pb.Update, "watch"), each) for each in watch_messages
    ]
    messages = [nest(_UPDATES, update) for update in updates]
    ended = pb.Update(id=watch_id, watch_ended=pb.WatchEnded())
    messages[-1] += nest(_UPDATES, ended.SerializeToString())
    return messages


async def _serve(recordings: list[Recording]) -> None:
    service = _ReplayService(recordings)
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        "CreateGame": grpc.unary_unary_rpc_method_handler(service.create),
        "SubmitBid": grpc.unary_unary_rpc_method_handler(service.move),
        "CallLiar": grpc.unary_unary_rpc_method_handler(service.move),
        "WatchGame": grpc.unary_stream_rpc_method_handler(service.watch),
        "Multiplex": grpc.stream_stream_rpc_method_handler(service.multiplex),
    }
    handler = grpc.method_handlers_generic_handler(SERVICE, handlers)
    server = grpc.aio.server(handlers=[handler], options=OPTIONS)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(json.dumps({"event": "serving", "address": f"127.0.0.1:{port}"}), flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve(pickle.loads(Path(sys.argv[1]).read_bytes())))
