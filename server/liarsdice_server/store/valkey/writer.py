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
from liarsdice_server.store.valkey.connection import BEAT, Link, unavailable
from liarsdice_server.store.valkey.indexes import Tally
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.pubsub import Notices
from liarsdice_server.store.valkey.scripts import COMMIT, DELETE, Order, Reindex
from liarsdice_server.tables.ids import partition_of_game
from liarsdice_server.tables.index import reindex
from liarsdice_server.tables.state import Table

_STAMP = 6  # random bytes, which make the 8 letters that write.lua expects
_pack = msgspec.msgpack.Encoder().encode


class _Write(Frozen, frozen=True):
    partition: int
    keys: list[str]
    arguments: list[bytes]
    index: Reindex | None


class Writer:
    def __init__(
        self, link: Link, keys: Keys, tally: Tally, notices: Notices, listener: Listener
    ) -> None:
        self._link = link
        self._keys = keys
        self._tally = tally
        self._notices = notices
        self._listener = listener
        self._orphans: set[asyncio.Task[None]] = set()

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        if not self._link.writable:
            raise unavailable()
        write = self._prepare(after, before, after)
        write.arguments.extend((codec.encode(after), *events))
        try:
            written = await self._send(COMMIT, write)
        except asyncio.CancelledError:
            # The reply is lost with the caller. Asking again is safe, and cheaper than to shield
            # every commit in a task of its own.
            orphan = asyncio.create_task(self._see_through(write, after, events))
            self._orphans.add(orphan)
            orphan.add_done_callback(self._orphans.discard)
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
        if self._orphans:
            await asyncio.wait(self._orphans, timeout=BEAT)

    async def _see_through(self, write: _Write, table: Table, events: tuple[bytes, ...]) -> None:
        with suppress(Refusal):  # the listener will hear that the store is back
            if await self._send(COMMIT, write):
                self._listener.committed(table, events)

    def _send(self, script: Script, write: _Write) -> Awaitable[int]:
        sending = self._link.run(script, write.keys, write.arguments)
        return self._tally.follow(write.partition, write.index, sending) if write.index else sending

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
            gone, new = difference
            index = Reindex(
                gone.unique_keys, new.unique_keys, gone.entries, new.entries, partition.games
            )
            keys += [other_due, partition.claims, partition.entries]
        order = Order(
            game_id=game_id,
            expected=_version(before) if before else "",
            version=_version(after) if after else "0",
            due_at=str(after.due_at if after else 0),
            index=index,
            stamp=secrets.token_urlsafe(_STAMP),
            replica=self._notices.replica,
            publish=self._notices.publish,
            channels=partition.channels,
        )
        return _Write(number, keys, [_pack(order)], index)


def _version(table: Table) -> str:
    """After a failover one number can be given out twice. The rest tells the two apart."""
    return f"{table.version}/{table.revision}/{table.acted_at}/{table.due_at}"
