"""A connection to the server through the generated client, with every call timed."""

import asyncio
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any, Protocol

import grpc
from google.protobuf.message import Message

from liarsdice import LiarsDiceError
from liarsdice import v1 as pb
from loadtests.moves import Move
from loadtests.stats import Fault, Ledger

OPTIONS = (
    ("grpc.use_local_subchannel_pool", 1),  # or all channels would share one connection
    ("grpc.enable_http_proxy", 0),
    # These three only cost the generator time.
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.http2.bdp_probe", 0),
)
_MOVES = {
    pb.SubmitBidRequest: ("SubmitBid", "submit_bid"),
    pb.CallLiarRequest: ("CallLiar", "call_liar"),
    pb.CallSpotOnRequest: ("CallSpotOn", "call_spot_on"),
}
_MOST_COMMANDS = 1000


class CallFailed(Fault):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} failed: {reason}")
        self.reason = reason


class Listener(Protocol):
    def hear(self, news: pb.WatchGameResponse) -> None: ...
    def hear_end(self, fault: Fault | None) -> None: ...


def bearer(credential: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {credential}"),) if credential else ()


class Line:
    """Moves are unary calls, and each watch is a WatchGame stream."""

    def __init__(self, channel: grpc.aio.Channel, ledger: Ledger) -> None:
        self.channel = channel
        self.ledger = ledger
        self.stub: Any = pb.GameServiceStub(channel)

    async def call(self, name: str, request: Message, credential: str = "") -> Any:
        began = perf_counter()
        try:
            response = await getattr(self.stub, name)(request, metadata=bearer(credential))
        except grpc.aio.AioRpcError as error:
            raise self._failed(name, began, _reason(error)) from None
        self.ledger.call(name, began)
        return response

    async def move(self, move: Move, token: str) -> int:
        """The revision of the move's last event."""
        response = await self.call(_MOVES[type(move)][0], move, token)
        return int(response.events[-1].revision)

    def watch(
        self, request: pb.WatchGameRequest, token: str, listener: Listener
    ) -> Callable[[], object]:
        """Gives a function that stops the watch."""
        return asyncio.create_task(self._follow(request, token, listener)).cancel

    async def close(self) -> None:
        await self.channel.close()

    async def _follow(self, request: pb.WatchGameRequest, token: str, listener: Listener) -> None:
        began = perf_counter()
        stream = self.stub.WatchGame(request, metadata=bearer(token))
        try:
            news = await stream.read()
            self.ledger.call("WatchGame", began)
            while news is not grpc.aio.EOF:
                listener.hear(news)
                news = await stream.read()
        except grpc.aio.AioRpcError as error:
            listener.hear_end(self._failed("WatchGame", began, _reason(error)))
        else:
            listener.hear_end(None)
        finally:
            stream.cancel()

    def _failed(self, name: str, began: float, reason: str) -> CallFailed:
        self.ledger.call(name, began, reason)
        return CallFailed(name, reason)


class MultiplexLine(Line):
    """Moves and watches share one Multiplex stream, which is opened again if it breaks."""

    def __init__(self, channel: grpc.aio.Channel, ledger: Ledger) -> None:
        super().__init__(channel, ledger)
        self._ids = count(1)
        self._listeners: dict[int, Listener] = {}
        self._opening: dict[int, float] = {}
        self._moves: dict[int, asyncio.Future[int | str]] = {}
        self._outbox: list[pb.Command] = []
        self._posted = asyncio.Event()
        self._carrier: asyncio.Task[None] | None = None

    async def move(self, move: Move, token: str) -> int:
        began, kind = perf_counter(), _MOVES[type(move)][1]
        answered = asyncio.get_running_loop().create_future()
        self._moves[self._post(token=token, **{kind: move})] = answered
        answer: int | str = await answered
        if isinstance(answer, str):
            raise self._failed(f"Multiplex.{kind}", began, answer)
        self.ledger.call(f"Multiplex.{kind}", began)
        return answer

    def watch(
        self, request: pb.WatchGameRequest, token: str, listener: Listener
    ) -> Callable[[], object]:
        watch_id = self._post(token=token, watch=request)
        self._listeners[watch_id] = listener
        self._opening[watch_id] = perf_counter()

        def stop() -> None:
            self._opening.pop(watch_id, None)
            if self._listeners.pop(watch_id, None):
                self._post(unwatch=pb.Unwatch(id=watch_id))

        return stop

    async def close(self) -> None:
        if self._carrier:
            self._carrier.cancel()
        await super().close()

    def _post(self, **fields: Any) -> int:
        command_id = next(self._ids)
        self._outbox.append(pb.Command(id=command_id, **fields))
        self._posted.set()
        self._carrier = self._carrier or asyncio.create_task(self._carry())
        return command_id

    async def _carry(self) -> None:
        stream = self.stub.Multiplex()
        writer = asyncio.create_task(self._write(stream))
        reason = "the stream ended"
        try:
            while (response := await stream.read()) is not grpc.aio.EOF:
                for update in response.updates:
                    self._take(update)
        except grpc.aio.AioRpcError as error:
            reason = _reason(error)
        finally:
            writer.cancel()
            stream.cancel()
        self._carrier, self._outbox = None, []
        for command_id in [*self._moves, *self._listeners]:
            self._take(pb.Update(id=command_id, error=pb.CommandError(reason=reason)))

    async def _write(self, stream: Any) -> None:
        while await self._posted.wait():
            commands, self._outbox = self._outbox[:_MOST_COMMANDS], self._outbox[_MOST_COMMANDS:]
            if not self._outbox:
                self._posted.clear()
            try:
                await stream.write(pb.MultiplexRequest(commands=commands))
            except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
                return  # the reader hears why

    def _take(self, update: pb.Update) -> None:
        command_id = update.id
        if listener := self._listeners.get(command_id):
            began = self._opening.pop(command_id, None)
            if update.HasField("watch"):
                if began:
                    self.ledger.call("Multiplex.watch", began)
                listener.hear(update.watch)
                return
            del self._listeners[command_id]
            reason = update.error.reason
            began = began or perf_counter()
            listener.hear_end(self._failed("Multiplex.watch", began, reason) if reason else None)
        elif (answered := self._moves.pop(command_id, None)) and not answered.done():
            answered.set_result(update.error.reason or update.ack.revision)


def _reason(error: grpc.aio.AioRpcError) -> str:
    failure = LiarsDiceError.from_rpc_error(error)
    return failure.reason_name or str(failure)
