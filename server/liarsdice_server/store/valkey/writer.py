"""Commits and deletions. Each is one run of write.lua, in one slot."""

import asyncio
import secrets
from collections.abc import Awaitable
from contextlib import suppress

import msgspec
from glide import Script

from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Refusal
from liarsdice_server.store import codec
from liarsdice_server.store.interface import Listener
from liarsdice_server.store.valkey.connection import CHECK_INTERVAL, Connection, unavailable
from liarsdice_server.store.valkey.indexes import IndexCounts
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.scripts import COMMIT, DELETE, IndexChange, WriteRequest
from liarsdice_server.tables.ids import partition_of_game
from liarsdice_server.tables.index import reindex
from liarsdice_server.tables.state import Table

_WRITE_ID_BYTES = 6  # in base64, the 8 characters that write.lua expects
_pack = msgspec.msgpack.Encoder().encode


class _Write(Frozen, frozen=True):
    partition: int
    keys: list[str]
    arguments: list[bytes]
    index: IndexChange | None


class Writer:
    def __init__(
        self,
        connection: Connection,
        keys: Keys,
        counts: IndexCounts,
        listener: Listener,
        *,
        replica_id: str,
        publish_command: str,
    ) -> None:
        self._connection = connection
        self._keys = keys
        self._counts = counts
        self._replica_id = replica_id
        self._publish_command = publish_command
        self._listener = listener
        self._unconfirmed: set[asyncio.Task[None]] = set()

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        if not self._connection.writable:
            raise unavailable()
        write = self._prepare(after, before, after)
        write.arguments.extend((codec.encode(after), *events))
        try:
            written = await self._send(COMMIT, write)
        except asyncio.CancelledError:
            # The reply is lost, but the listener must learn the outcome. Sending again is safe,
            # and cheaper than shielding every commit in its own task.
            task = asyncio.create_task(self._confirm(write, after, events))
            self._unconfirmed.add(task)
            task.add_done_callback(self._unconfirmed.discard)
            raise
        if written:
            self._listener.committed(after, events)
        return bool(written)

    async def delete(self, table: Table) -> bool:
        deleted = await self._send(DELETE, self._prepare(table, table, None))
        if deleted:
            self._listener.changed(table.game_id, 0)
        return bool(deleted)

    async def finish(self) -> None:
        if self._unconfirmed:
            await asyncio.wait(self._unconfirmed, timeout=CHECK_INTERVAL)

    async def _confirm(self, write: _Write, table: Table, events: tuple[bytes, ...]) -> None:
        with suppress(Refusal):  # the listener is notified when the store recovers
            if await self._send(COMMIT, write):
                self._listener.committed(table, events)

    def _send(self, script: Script, write: _Write) -> Awaitable[int]:
        sending = self._connection.run(script, write.keys, write.arguments)
        return self._counts.track(write.partition, write.index, sending) if write.index else sending

    def _prepare(self, table: Table, before: Table | None, after: Table | None) -> _Write:
        game_id = table.game_id
        number = partition_of_game(game_id)
        partition = self._keys.partitions[number]
        due, other_due = partition.due_running, partition.due_ended
        if table.ending:
            due, other_due = other_due, due
        keys = [partition.game(game_id), partition.events(game_id), due]
        index = None
        if difference := reindex(before, after):
            removed, added = difference
            index = IndexChange(
                removed.unique_keys,
                added.unique_keys,
                removed.entries,
                added.entries,
                partition.games,
            )
            keys += [other_due, partition.unique_keys, partition.entries]
        request = WriteRequest(
            game_id=game_id,
            expected=_version(before) if before else "",
            version=_version(after) if after else "0",
            due_at=str(after.due_at if after else 0),
            index=index,
            write_id=secrets.token_urlsafe(_WRITE_ID_BYTES),
            replica=self._replica_id,
            publish=self._publish_command,
            channels=partition.channels,
        )
        return _Write(number, keys, [_pack(request)], index)


def _version(table: Table) -> str:
    """A failover can reuse a version number. The other fields tell the two tables apart."""
    version = f"{table.version}/{table.revision}/{table.acted_at}/{table.due_at}"
    return f"{version}/{table.checksum}" if table.checksum else version  # format 1 has none
