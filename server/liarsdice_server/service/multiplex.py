"""The Multiplex stream: the same watches and moves as the other calls, many to a message."""

import asyncio
from collections import OrderedDict
from time import perf_counter
from typing import Any

import grpc

from liarsdice import v1 as pb
from liarsdice_server.auth.credentials import Credentials
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.host import Host
from liarsdice_server.runtime.watches import Watch, shutting_down
from liarsdice_server.service.pipeline import Tally
from liarsdice_server.tables import fields
from liarsdice_server.tables.commands import dispatch as requests
from liarsdice_server.tables.encoding.wire import VARINT, nest, tag
from liarsdice_server.tables.permissions import Caller
from liarsdice_server.transport.grpc.status import Context, status_number
from liarsdice_server.transport.protobuf import decode

MOST_COMMANDS = 1000
# A message is closed once it is this large, well under the 4 MiB that clients take.
_FULL = 1 << 20
_UNREAD = 1 << 16
# Other streams get a turn after this many commands.
_COMMANDS_AT_A_TIME = 64
_GAMES_AT_ONCE = 32

_MOVES: dict[str, requests.Action[Any]] = {
    "submit_bid": requests.SUBMIT_BID,
    "call_liar": requests.CALL_LIAR,
    "call_spot_on": requests.CALL_SPOT_ON,
}
_UPDATES = tag(pb.MultiplexResponse, "updates")
_ID, _WATCH, _ENDED, _ACK, _ERROR = (
    tag(pb.Update, name) for name in ("id", "watch", "watch_ended", "ack", "error")
)
_REVISION = tag(pb.Ack, "revision")


class Multiplexer:
    def __init__(self, host: Host, credentials: Credentials) -> None:
        self.host = host
        self.credentials = credentials
        kinds = (*_MOVES, "watch", "unwatch", "none")
        self.tallies = {kind: Tally(host.metrics, f"Multiplex.{kind}") for kind in kinds}
        self._streams: set[_Stream] = set()

    async def serve(self, context: Context, caller: Caller) -> None:
        if len(self._streams) >= self.host.watches.most:
            raise Refusal(Reason.TOO_MANY_WATCHERS, "this server has all the streams it allows")
        stream = _Stream(self, context, caller)
        self._streams.add(stream)
        try:
            await stream.run()
        finally:
            self._streams.discard(stream)

    def close(self) -> None:
        for stream in self._streams:
            stream.ready.set()


class _Stream:
    def __init__(self, shared: Multiplexer, context: Context, caller: Caller) -> None:
        self.ready = asyncio.Event()
        self._shared = shared
        self._host = shared.host
        self._context = context
        self._caller = caller
        self._watches: dict[int, Watch] = {}
        self._woken: OrderedDict[Watch, int] = OrderedDict()
        self._outbox = bytearray()
        self._emptied = asyncio.Event()
        self._applying = False

    async def run(self) -> None:
        reader = asyncio.create_task(self._read())
        reader.add_done_callback(lambda _: self.ready.set())
        try:
            while True:
                self.ready.clear()
                closing = self._host.watches.closing
                if self._woken and not closing:
                    await self._take_news()
                if self._outbox:
                    message = bytes(self._outbox)
                    self._outbox.clear()
                    self._emptied.set()
                    await self._context.write(message)
                elif closing and not self._applying:
                    raise shutting_down()
                elif reader.done() and (reader.exception() or not self._watches):
                    return reader.result()
                else:
                    await self.ready.wait()
        finally:
            reader.cancel()
            for watch in self._watches.values():
                watch.close()
            self._watches.clear()

    async def _take_news(self) -> None:
        woken = self._woken
        while woken and len(self._outbox) < _FULL:
            watch, command_id = woken.popitem(last=False)
            try:
                news = await watch.take()
            except Exception as error:
                refusal = self._shared.tallies["watch"].failed(None, error, None)
                self._end_watch(command_id, watch, _ERROR, _error(refusal))
                continue
            if news and self._watches.get(command_id) is watch:
                self._send(command_id, _WATCH, news)
            if watch.over:
                self._end_watch(command_id, watch, _ENDED, b"")

    async def _read(self) -> None:
        while (raw := await self._context.read()) is not grpc.aio.EOF:
            if self._host.watches.closing:
                return
            commands = decode(pb.MultiplexRequest, raw).commands
            if len(commands) > MOST_COMMANDS:
                raise fields.invalid("commands", f"may be at most {MOST_COMMANDS} in a message")
            self._applying = True
            if self._host.keeper.store.traits.remote and len(commands) > 1:
                await self._apply_side_by_side(list(commands))
            else:
                await self._apply_in_order(commands)
            self._applying = False
            self.ready.set()
            # A client that does not read is not read from.
            while len(self._outbox) >= _UNREAD:
                self._emptied.clear()
                await self._emptied.wait()

    async def _apply_side_by_side(self, commands: list[pb.Command]) -> None:
        """Different games need not wait for each other's trips to the store."""
        lanes: dict[int, list[pb.Command]] = {}
        for command in commands:
            kind = command.WhichOneof("kind")
            if kind == "unwatch":
                # It names no game, so it is in order only if everything is.
                return await self._apply_in_order(commands)
            game_id = getattr(command, kind).game_id if kind else ""
            lanes.setdefault(hash(game_id) % _GAMES_AT_ONCE, []).append(command)
        await asyncio.gather(*map(self._apply_in_order, lanes.values()))
        return None

    async def _apply_in_order(self, commands: Any) -> None:
        for count, command in enumerate(commands, 1):
            began = perf_counter()
            kind = command.WhichOneof("kind") or "none"
            tally = self._shared.tallies[kind]
            request = getattr(command, kind, None)
            try:
                await self._apply(command, kind, request)
            except Exception as error:
                self._send(command.id, _ERROR, _error(tally.failed(began, error, request)))
            else:
                tally.succeeded(began)
            if count % _COMMANDS_AT_A_TIME == 0:
                await asyncio.sleep(0)

    async def _apply(self, command: pb.Command, kind: str, request: Any) -> None:
        token = command.token
        caller = await self._shared.credentials.identify(token) if token else self._caller
        if action := _MOVES.get(kind):
            outcome = await self._host.keeper.act(action, request, caller)
            self._send(command.id, _ACK, _REVISION + VARINT[outcome.answer[1]])
        elif kind == "watch":
            await self._watch(command.id, request, caller)
        elif kind == "unwatch":
            if watch := self._watches.get(request.id):
                self._end_watch(request.id, watch, _ENDED, b"")
            self._send(command.id, _ACK, b"")
        else:
            raise fields.invalid("kind", "is missing: a command is a watch, an unwatch or a move")

    async def _watch(self, command_id: int, request: pb.WatchGameRequest, caller: Caller) -> None:
        def wake(watch: Watch) -> None:
            self._woken[watch] = command_id
            self.ready.set()

        watch = await self._host.watches.open(request, caller, wake)
        if self._watches.setdefault(command_id, watch) is not watch:
            self._woken.pop(watch, None)
            watch.close()
            raise fields.invalid("id", "belongs to a watch that is still open")

    def _end_watch(self, command_id: int, watch: Watch, kind: bytes, payload: bytes) -> None:
        # It may have been stopped while its news was being read.
        if self._watches.get(command_id) is watch:
            del self._watches[command_id]
            self._woken.pop(watch, None)
            watch.close()
            self._send(command_id, kind, payload)

    def _send(self, command_id: int, kind: bytes, payload: bytes) -> None:
        self._outbox += nest(_UPDATES, _ID + VARINT[command_id] + nest(kind, payload))


def _error(refusal: Refusal) -> bytes:
    return pb.CommandError(
        code=status_number(refusal), reason=refusal.reason.value, message=refusal.message
    ).SerializeToString()
