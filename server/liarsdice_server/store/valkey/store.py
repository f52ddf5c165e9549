"""The Store implementation for Valkey."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import cast

import structlog
from glide import GlideError

from liarsdice_server.store import codec
from liarsdice_server.store.interface import CannotOpen, Listener, Traits, UnreadableGame
from liarsdice_server.store.location import Location
from liarsdice_server.store.valkey.ca_file import read_ca_file
from liarsdice_server.store.valkey.client import Client
from liarsdice_server.store.valkey.connection import RETRY_INTERVAL, Connection
from liarsdice_server.store.valkey.errors import Cause, classify, describe
from liarsdice_server.store.valkey.indexes import IndexCounts, count_parts, scan_index
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.preflight import check_server, startup_timeout
from liarsdice_server.store.valkey.pubsub import PubSub
from liarsdice_server.store.valkey.scripts import FIND
from liarsdice_server.store.valkey.writer import Writer
from liarsdice_server.tables.ids import partition_of_game
from liarsdice_server.tables.state import Table

log = structlog.get_logger()

_OVERDUE_PER_SET = 16  # games read from each due set at a time


class ValkeyStore:
    traits = Traits(name="valkey", remote=True, multi_writer=True, durable=True)

    def __init__(self, location: Location) -> None:
        self._location = location
        self._keys = Keys(location.prefix)
        self._opened = False
        self._closing = AsyncExitStack()
        self._unreadable: dict[int, set[str]] = {}

    @property
    def available(self) -> bool:
        return self._opened and self._connection.writable

    async def open(self, listener: Listener) -> None:
        """Raises CannotOpen."""
        self._listener = listener
        location = self._location
        ca_certs = read_ca_file(location.ca) if location.ca else None
        await check_server(location, ca_certs)
        async with AsyncExitStack() as closing:
            try:
                await self._connect(ca_certs, closing)
            except GlideError as error:
                raise self._unusable(error) from None
            for monitor in (self._connection.monitor(self._on_recovered), self._pubsub.monitor()):
                closing.push_async_callback(_stop, asyncio.create_task(monitor))
            self._closing = closing.pop_all()
        self._opened = True

    async def close(self) -> None:
        self._opened = False
        await self._closing.aclose()

    async def load(self, game_id: str) -> Table | None:
        stored = await self._connection.hget(self._keys.of(game_id).game(game_id), "record")
        return None if stored is None else self._decode(game_id, stored)

    async def find(self, partition: int, unique_key: str) -> Table | None:
        keys = self._keys.partitions[partition]
        found = await self._connection.run(FIND, [keys.unique_keys], [unique_key, keys.games])
        return self._decode(found[0].decode(), found[1]) if found else None

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        return await self._writer.commit(before, after, events)

    async def delete(self, table: Table) -> bool:
        return await self._writer.delete(table)

    async def events(self, game_id: str, after: int, count: int) -> list[bytes]:
        key = self._keys.of(game_id).events(game_id)
        (events,) = await self._connection.batch(
            [["LRANGE", key, str(after), str(after + count - 1)]]
        )
        return list(events)

    async def scan(self, index: str, after: str, count: int) -> list[str]:
        return await scan_index(self._connection, self._keys, index, after, count)

    async def count(self, index: str) -> int:
        return await self._counts.count(index)

    async def count_now(self, index: str) -> int:
        return sum(await count_parts(self._connection, self._keys, index))

    async def due_times(self) -> dict[str, int]:
        # A running replica may have any of the timers. Racing it would restart turn clocks, since
        # a new replica assumes an outage, and would rewrite its games in a newer format.
        return {}

    async def overdue(self, due_before: int) -> list[str]:
        partitions = self._keys.partitions
        due_sets = [(number, each.due_running) for number, each in enumerate(partitions)]
        due_sets += [(number, each.due_ended) for number, each in enumerate(partitions)]
        # Games that this version cannot read stay due for one that can, so skip them.
        limits = [
            str(_OVERDUE_PER_SET + len(self._unreadable.get(n, ()))) for n in range(len(partitions))
        ]
        parts = await self._connection.batch(
            [
                ["ZRANGEBYSCORE", key, "-inf", f"({due_before}", "LIMIT", "0", limits[number]]
                for number, key in due_sets
            ]
        )
        due = [game_id.decode() for part in parts for game_id in part]
        for known in self._unreadable.values():
            known.intersection_update(due)
        skipped = set[str]().union(*self._unreadable.values())
        return [game_id for game_id in due if game_id not in skipped]

    async def subscribe(self, game_id: str) -> None:
        await self._pubsub.subscribe(game_id)

    def unsubscribe(self, game_id: str) -> None:
        self._pubsub.unsubscribe(game_id)

    async def _connect(self, ca_certs: bytes | None, closing: AsyncExitStack) -> None:
        location, keys, listener = self._location, self._keys, self._listener
        commands = await closing.enter_async_context(Client(location, ca_certs))
        self._connection = connection = Connection(commands, location, keys)
        self._counts = IndexCounts(connection, keys)
        self._pubsub = pubsub = PubSub(connection, keys, listener, location)
        subscriber = await closing.enter_async_context(
            Client(location, ca_certs, pubsub.on_message)
        )
        self._writer = Writer(
            connection,
            keys,
            self._counts,
            listener,
            replica_id=pubsub.replica_id,
            publish_command=pubsub.publish_command,
        )
        closing.push_async_callback(self._writer.finish)
        await self._wait_until_usable(subscriber)

    async def _wait_until_usable(self, subscriber: Client) -> None:
        """Retries until the start-up timeout, unless the ACL denies something."""
        error = None
        with suppress(TimeoutError):
            async with asyncio.timeout(startup_timeout(self._location)):
                while True:
                    error = await self._try_to_start(subscriber)
                    if error is None:
                        return
                    if classify(error) is Cause.NO_PERMISSION:
                        break
                    await asyncio.sleep(RETRY_INTERVAL)
        raise self._unusable(error)

    async def _try_to_start(self, subscriber: Client) -> Exception | None:
        await self._connection.check()
        # Not `writable`, because only a running replica can delete games from a full Valkey.
        if not self._connection.reachable:
            return self._connection.last_error
        try:
            await self._pubsub.start(subscriber)
        except GlideError as error:
            return cast(Exception, error)  # glide's errors are untyped
        return None

    def _unusable(self, error: Exception | None) -> CannotOpen:
        why = describe(error) if error else "it did not answer"
        return CannotOpen(f"Valkey at {self._location.address} cannot be used: {why}")

    def _decode(self, game_id: str, stored: bytes) -> Table:
        try:
            return codec.decode(stored)
        except UnreadableGame as error:
            known = self._unreadable.setdefault(partition_of_game(game_id), set())
            if game_id not in known:
                known.add(game_id)
                log.error("cannot read a game", game_id=game_id, why=str(error))
            raise

    def _on_recovered(self) -> None:
        self._pubsub.request_resync()
        self._listener.reconnected()


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
