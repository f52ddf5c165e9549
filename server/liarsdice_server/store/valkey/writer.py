"""Commits and deletions. Each is one run of write.lua, in one slot."""

import asyncio
import secrets
from collections.abc import Awaitable

from glide import Script

from liarsdice_server.store import codec
from liarsdice_server.store.interface import DamagedGame, Listener, Room, StoreFull
from liarsdice_server.store.valkey.connection import CHECK_INTERVAL, Connection
from liarsdice_server.store.valkey.indexes import IndexCounts
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.memory_use import MemoryUse
from liarsdice_server.store.valkey.quarantine import Quarantine
from liarsdice_server.store.valkey.records import BROKEN_LOG, checksum_of, version_of
from liarsdice_server.store.valkey.scripts import (
    WRITE,
    WRITE_WHEN_FULL,
    IndexChange,
    WriteRequest,
    pack,
)
from liarsdice_server.tables import full_store
from liarsdice_server.tables.change import Commit
from liarsdice_server.tables.ids import partition_of_game
from liarsdice_server.tables.index import reindex
from liarsdice_server.tables.state import Table

_WRITE_ID_BYTES = 6  # in base64, the 8 characters that write.lua expects
_DAMAGED_LOG = -1


class Writer:
    """Each write has a task of its own, so the listener hears of it as soon as Valkey replies.

    The caller's task may have been cancelled by then, or be waiting for its turn.
    """

    def __init__(
        self,
        connection: Connection,
        keys: Keys,
        counts: IndexCounts,
        memory: MemoryUse,
        quarantine: Quarantine,
        listener: Listener,
        *,
        replica_id: str,
        publish_command: str,
    ) -> None:
        self._connection = connection
        self._keys = keys
        self._counts = counts
        self._memory = memory
        self._quarantine = quarantine
        self._replica_id = replica_id
        self._publish_command = publish_command
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._in_flight: dict[asyncio.Future[bool], asyncio.Task[None]] = {}

    def commit(
        self, before: Table | None, after: Table, events: tuple[bytes, ...]
    ) -> Awaitable[bool]:
        return self._start(self._commit(before, after, events))

    def delete(self, table: Table) -> Awaitable[bool]:
        return self._start(self._delete(table))

    async def finish(self) -> None:
        if self._in_flight:
            await asyncio.wait(self._in_flight.values(), timeout=CHECK_INTERVAL)

    def _start(self, write: Awaitable[bool]) -> Awaitable[bool]:
        """Like asyncio.shield, which costs more, and logs an error that nobody waits for."""
        outcome = self._loop.create_future()
        self._in_flight[outcome] = self._loop.create_task(self._settle(outcome, write))
        return outcome

    async def _settle(self, outcome: asyncio.Future[bool], write: Awaitable[bool]) -> None:
        try:
            written = await write
            if not outcome.cancelled():
                outcome.set_result(written)
        except Exception as error:
            if not outcome.cancelled():
                outcome.set_exception(error)
        finally:
            del self._in_flight[outcome]

    async def _commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        if before is None and self._memory.room <= Room.RESERVED:
            raise StoreFull
        try:
            return await self._write(WRITE, before, after, events)
        except StoreFull:
            self._memory.note_full()
            if before is None:
                raise
        substitute = full_store.in_place_of(before, Commit(after, events))
        if substitute is None:
            return await self._write(WRITE_WHEN_FULL, before, after, events)
        if await self._write(WRITE_WHEN_FULL, before, substitute, ()):
            raise StoreFull
        return False

    async def _write(
        self, script: Script, before: Table | None, after: Table, events: tuple[bytes, ...]
    ) -> bool:
        outcome = await self._send(script, after, before, after, codec.encode(after), *events)
        if outcome == _DAMAGED_LOG:
            await self._quarantine.set_aside(after.game_id, BROKEN_LOG)
            raise DamagedGame
        if outcome:
            self._listener.committed(after, events)
        return bool(outcome)

    async def _delete(self, table: Table) -> bool:
        deleted = await self._send(WRITE_WHEN_FULL, table, table, None)
        if deleted:
            self._listener.changed(table.game_id, 0)
        return bool(deleted)

    def _send(
        self, script: Script, table: Table, before: Table | None, after: Table | None, *data: bytes
    ) -> Awaitable[int]:
        """A commit's `data` is its record, and then its events."""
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
            keys += [partition.chat(game_id), partition.presence(game_id)]
        request = WriteRequest(
            game_id=game_id,
            expected=version_of(before) if before else "",
            version=version_of(after) if after else "0",
            checksum=checksum_of(data[0]) if data else "",
            due_at=str(after.due_at if after else 0),
            index=index,
            write_id=secrets.token_urlsafe(_WRITE_ID_BYTES),
            replica=self._replica_id,
            publish=self._publish_command,
            channels=partition.channels,
        )
        sending = self._connection.run(script, keys, [pack(request), *data])
        return self._counts.track(number, index, sending) if index else sending
