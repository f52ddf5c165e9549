"""Connections to the server that use the generated client and time every call."""

import asyncio
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any, Protocol

import grpc
from google.protobuf.message import Message

from liarsdice import LiarsDiceError
from liarsdice import v1 as pb
from loadtests.errors import CallFailed, GameFailure
from loadtests.moves import Move
from loadtests.stats import Stats

OPTIONS = (
    ("grpc.use_local_subchannel_pool", 1),  # otherwise all channels share one connection
    ("grpc.enable_http_proxy", 0),
    # These three features would only cost the generator CPU time.
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.http2.bdp_probe", 0),
)
_MOVES = {
    pb.SubmitBidRequest: ("SubmitBid", "submit_bid"),
    pb.CallLiarRequest: ("CallLiar", "call_liar"),
    pb.CallSpotOnRequest: ("CallSpotOn", "call_spot_on"),
}
_MAX_COMMANDS_PER_REQUEST = 1000


class WatchListener(Protocol):
    def on_message(self, response: pb.WatchGameResponse) -> None: ...
    def on_end(self, failure: GameFailure | None) -> None: ...


def bearer(credential: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {credential}"),) if credential else ()


class Connection:
    """Sends moves as unary calls, and opens a WatchGame stream for each watch."""

    def __init__(self, channel: grpc.aio.Channel, stats: Stats) -> None:
        self.channel = channel
        self.stats = stats
        self.stub: Any = pb.GameServiceStub(channel)

    async def call(self, name: str, request: Message, credential: str = "") -> Any:
        began = perf_counter()
        try:
            response = await getattr(self.stub, name)(request, metadata=bearer(credential))
        except grpc.aio.AioRpcError as error:
            raise self._record_failure(name, began, _reason(error)) from None
        self.stats.record_call(name, began)
        return response

    async def move(self, move: Move, token: str) -> int:
        """Sends the move and returns the revision of its last event."""
        response = await self.call(_MOVES[type(move)][0], move, token)
        return int(response.events[-1].revision)

    def watch(
        self, request: pb.WatchGameRequest, token: str, listener: WatchListener
    ) -> Callable[[], object]:
        """Starts a watch and returns a function that stops it."""
        return asyncio.create_task(self._read_watch(request, token, listener)).cancel

    async def close(self) -> None:
        await self.channel.close()

    async def _read_watch(
        self, request: pb.WatchGameRequest, token: str, listener: WatchListener
    ) -> None:
        began = perf_counter()
        stream = self.stub.WatchGame(request, metadata=bearer(token))
        try:
            response = await stream.read()
            self.stats.record_call("WatchGame", began)
            while response is not grpc.aio.EOF:
                listener.on_message(response)
                response = await stream.read()
        except grpc.aio.AioRpcError as error:
            listener.on_end(self._record_failure("WatchGame", began, _reason(error)))
        else:
            listener.on_end(None)
        finally:
            stream.cancel()

    def _record_failure(self, name: str, began: float, reason: str) -> CallFailed:
        self.stats.record_call(name, began, reason)
        return CallFailed(name, reason)


class MultiplexConnection(Connection):
    """Sends moves and watches on one Multiplex stream, and reopens it after a failure."""

    def __init__(self, channel: grpc.aio.Channel, stats: Stats) -> None:
        super().__init__(channel, stats)
        self._ids = count(1)
        self._listeners: dict[int, WatchListener] = {}
        self._watch_started_at: dict[int, float] = {}
        self._pending_moves: dict[int, asyncio.Future[int | str]] = {}
        self._queue: list[pb.Command] = []
        self._has_commands = asyncio.Event()
        self._stream_task: asyncio.Task[None] | None = None

    async def move(self, move: Move, token: str) -> int:
        began, kind = perf_counter(), _MOVES[type(move)][1]
        future = asyncio.get_running_loop().create_future()
        self._pending_moves[self._enqueue(token=token, **{kind: move})] = future
        result: int | str = await future
        if isinstance(result, str):
            raise self._record_failure(f"Multiplex.{kind}", began, result)
        self.stats.record_call(f"Multiplex.{kind}", began)
        return result

    def watch(
        self, request: pb.WatchGameRequest, token: str, listener: WatchListener
    ) -> Callable[[], object]:
        watch_id = self._enqueue(token=token, watch=request)
        self._listeners[watch_id] = listener
        self._watch_started_at[watch_id] = perf_counter()

        def stop() -> None:
            self._watch_started_at.pop(watch_id, None)
            if self._listeners.pop(watch_id, None):
                self._enqueue(unwatch=pb.Unwatch(id=watch_id))

        return stop

    async def close(self) -> None:
        if self._stream_task:
            self._stream_task.cancel()
        await super().close()

    def _enqueue(self, **fields: Any) -> int:
        command_id = next(self._ids)
        self._queue.append(pb.Command(id=command_id, **fields))
        self._has_commands.set()
        self._stream_task = self._stream_task or asyncio.create_task(self._run_stream())
        return command_id

    async def _run_stream(self) -> None:
        stream = self.stub.Multiplex()
        writer = asyncio.create_task(self._write(stream))
        reason = "the stream ended"
        try:
            while (response := await stream.read()) is not grpc.aio.EOF:
                for update in response.updates:
                    self._dispatch(update)
        except grpc.aio.AioRpcError as error:
            reason = _reason(error)
        finally:
            writer.cancel()
            stream.cancel()
        self._stream_task, self._queue = None, []
        for command_id in [*self._pending_moves, *self._listeners]:
            self._dispatch(pb.Update(id=command_id, error=pb.CommandError(reason=reason)))

    async def _write(self, stream: Any) -> None:
        while await self._has_commands.wait():
            commands = self._queue[:_MAX_COMMANDS_PER_REQUEST]
            del self._queue[:_MAX_COMMANDS_PER_REQUEST]
            if not self._queue:
                self._has_commands.clear()
            try:
                await stream.write(pb.MultiplexRequest(commands=commands))
            except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
                return  # _run_stream reports the error

    def _dispatch(self, update: pb.Update) -> None:
        command_id = update.id
        if listener := self._listeners.get(command_id):
            began = self._watch_started_at.pop(command_id, None)
            if update.HasField("watch"):
                if began:
                    self.stats.record_call("Multiplex.watch", began)
                listener.on_message(update.watch)
                return
            del self._listeners[command_id]
            failure = None
            if reason := update.error.reason:
                failure = self._record_failure("Multiplex.watch", began or perf_counter(), reason)
            listener.on_end(failure)
        elif (future := self._pending_moves.pop(command_id, None)) and not future.done():
            future.set_result(update.error.reason or update.ack.revision)


def _reason(error: grpc.aio.AioRpcError) -> str:
    failure = LiarsDiceError.from_rpc_error(error)
    return failure.reason_name or str(failure)
