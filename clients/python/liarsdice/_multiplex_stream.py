"""One Multiplex call. It sends commands in batches and routes each update to its inbox."""

import asyncio
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

import grpc

from liarsdice import v1 as pb
from liarsdice._connection import Connection, authorization
from liarsdice.errors import LiarsDiceError, seconds_from

# A message over either of the server's limits would end the stream for every game on it.
_MAX_COMMANDS = 1_000
_MAX_BYTES = 1_000_000
_MAX_ID = 2**31 - 1
_STATUSES = {code.value[0]: code for code in grpc.StatusCode}


class MultiplexStream:
    """A stream is not reused once `ended`. Its pending commands get the error and may retry."""

    def __init__(self, connection: Connection, credential: str) -> None:
        self.retry = connection.retry
        self.ended = False
        self.messages_received = 0
        self._call = connection.stub.Multiplex(metadata=authorization(credential))
        self._inboxes: dict[int, Inbox] = {}
        self._outbox: deque[tuple[pb.Command, int]] = deque()
        self._outbox_filled = asyncio.Event()
        self._last_id = 0
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    def send(self, command: pb.Command) -> "Inbox":
        self._enqueue(command)
        inbox = self._inboxes[command.id] = Inbox(self, command)
        return inbox

    def release(self, command: pb.Command) -> None:
        still_open = self._inboxes.pop(command.id, None)
        if still_open and command.HasField("watch"):
            self._enqueue(pb.Command(unwatch=pb.Unwatch(id=command.id)))

    def end(
        self,
        code: grpc.StatusCode,
        message: str,
        reason_name: str = "",
        metadata: Mapping[str, str] | None = None,
    ) -> None:
        self.ended = True
        self._call.cancel()
        for task in self._tasks:
            task.cancel()
        error = pb.CommandError(
            code=code.value[0], reason=reason_name, message=message, metadata=metadata
        )
        while self._inboxes:
            self._inboxes.popitem()[1].put(pb.Update(error=error))

    async def close(self) -> None:
        self.end(grpc.StatusCode.CANCELLED, "the multiplexer is closed")
        await asyncio.wait(self._tasks)

    def _enqueue(self, command: pb.Command) -> None:
        # Ids wrap around within days on a busy gateway, so skip those that are still in use.
        self._last_id = self._last_id % _MAX_ID + 1
        while self._last_id in self._inboxes:
            self._last_id = self._last_id % _MAX_ID + 1
        command.id = self._last_id
        size = command.ByteSize()
        if size > _MAX_BYTES:
            raise LiarsDiceError(grpc.StatusCode.RESOURCE_EXHAUSTED, "the command is over 1 MB")
        self._outbox.append((command, size))
        self._outbox_filled.set()

    def _next_batch(self) -> pb.MultiplexRequest:
        commands: list[pb.Command] = []
        room = _MAX_BYTES
        while self._outbox and len(commands) < _MAX_COMMANDS and self._outbox[0][1] <= room:
            command, size = self._outbox.popleft()
            commands.append(command)
            room -= size
        return pb.MultiplexRequest(commands=commands)

    async def _write(self) -> None:
        # A write fails when the call has ended, and the reader reports the cause.
        with suppress(grpc.RpcError, asyncio.InvalidStateError):
            while await self._outbox_filled.wait():
                self._outbox_filled.clear()
                while self._outbox:
                    await self._call.write(self._next_batch())

    async def _read(self) -> None:
        try:
            async for message in self._call:
                self.messages_received += 1
                for update in message.updates:
                    take = self._inboxes.get if update.HasField("watch") else self._inboxes.pop
                    if update.WhichOneof("kind") and (inbox := take(update.id, None)):
                        inbox.put(update)
        except grpc.RpcError as error:
            failure = LiarsDiceError.from_rpc_error(error)
            self.end(failure.code, failure.message, failure.reason_name, failure.metadata)
        finally:
            self.end(grpc.StatusCode.UNAVAILABLE, "the Multiplex stream ended")


class Inbox:
    """Holds the updates for one command. For a watch, it implements WatchStream."""

    def __init__(self, stream: MultiplexStream, command: pb.Command) -> None:
        self._stream = stream
        self._command = command
        self._unread: pb.WatchGameResponse | None = None
        self._final: pb.Update | None = None
        self._arrived = asyncio.Event()

    def put(self, update: pb.Update) -> None:
        if not update.HasField("watch"):
            self._final = update
        elif self._unread is None:
            self._unread = update.watch
        else:
            # Merge unread messages, so that a slow reader does not block other games.
            if not update.watch.heartbeat:
                self._unread.ClearField("view")
            self._unread.ClearField("server_time")
            self._unread.ClearField("connected_seats")
            self._unread.MergeFrom(update.watch)
        self._arrived.set()

    async def read(self) -> pb.WatchGameResponse | None:
        await self._wait(self._stream.retry.heartbeat_timeout)
        message, self._unread = self._unread, None
        if message is None:
            self._result()
        return message

    async def wait_for_ack(self) -> int:
        await self._wait(self._stream.retry.timeout)
        return self._result().ack.revision

    def cancel(self) -> None:
        self._stream.release(self._command)

    async def _wait(self, timeout: float) -> None:
        if self._unread is not None or self._final is not None:
            return
        self._arrived.clear()
        received = self._stream.messages_received
        try:
            async with asyncio.timeout(timeout):
                await self._arrived.wait()
        except TimeoutError:
            if self._stream.messages_received == received:
                self._stream.end(grpc.StatusCode.UNAVAILABLE, "the Multiplex stream went silent")
            raise LiarsDiceError(
                grpc.StatusCode.DEADLINE_EXCEEDED, "the server did not reply in time"
            ) from None

    def _result(self) -> pb.Update:
        assert self._final is not None
        if self._final.HasField("error"):
            error = self._final.error
            code = _STATUSES.get(error.code, grpc.StatusCode.UNKNOWN)
            wait = seconds_from(error.metadata.get("retry_after_ms", ""))
            raise LiarsDiceError(code, error.message, error.reason, wait, error.metadata)
        return self._final
