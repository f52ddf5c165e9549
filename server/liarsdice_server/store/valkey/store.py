"""Keeps tables in Valkey."""

import asyncio
from contextlib import AsyncExitStack

import structlog
from glide import GlideError

from liarsdice_server.store import codec
from liarsdice_server.store.interface import CannotOpen, Listener, Traits, UnreadableGame
from liarsdice_server.store.location import Location
from liarsdice_server.store.valkey.client import Client
from liarsdice_server.store.valkey.connection import QUICK_BEAT, Link, one_line
from liarsdice_server.store.valkey.indexes import Tally, read_shelf
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.preflight import greet, patience_at_start, read_authorities
from liarsdice_server.store.valkey.pubsub import Notices
from liarsdice_server.store.valkey.scripts import FIND
from liarsdice_server.store.valkey.writer import Writer
from liarsdice_server.tables.ids import partition_of_game
from liarsdice_server.tables.state import Table

log = structlog.get_logger()

_SWEPT = 16  # games from each due set at a time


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
        return self._opened and self._link.writable

    async def open(self, listener: Listener) -> None:
        """Raises CannotOpen."""
        self._listener = listener
        location = self._location
        authorities = read_authorities(location)
        await greet(location, authorities)
        async with AsyncExitStack() as closing:
            try:
                async with asyncio.timeout(patience_at_start(location)):
                    await self._connect(authorities, closing)
            except (GlideError, TimeoutError, PermissionError) as error:
                why = one_line(error) if isinstance(error, GlideError) else self._link.trouble
                raise CannotOpen(
                    f"Valkey at {location.address} cannot be used: {why or 'it did not answer'}"
                ) from None
            for checks in (self._link.keep_checking(self._mended), self._notices.keep_checking()):
                closing.push_async_callback(_stop, asyncio.create_task(checks))
            self._closing = closing.pop_all()
        self._opened = True

    async def close(self) -> None:
        self._opened = False
        await self._closing.aclose()

    async def load(self, game_id: str) -> Table | None:
        stored = await self._link.field(self._keys.of(game_id).game(game_id), "record")
        return None if stored is None else self._decode(game_id, stored)

    async def find(self, partition: int, unique_key: str) -> Table | None:
        keys = self._keys.partitions[partition]
        found = await self._link.run(FIND, [keys.claims], [unique_key, keys.games])
        return self._decode(found[0].decode(), found[1]) if found else None

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        return await self._writer.commit(before, after, events)

    async def delete(self, table: Table) -> bool:
        return await self._writer.delete(table)

    async def events(self, game_id: str, after: int, count: int) -> list[bytes]:
        key = self._keys.of(game_id).events(game_id)
        (events,) = await self._link.batch([["LRANGE", key, str(after), str(after + count - 1)]])
        return list(events)

    async def scan(self, index: str, after: str, count: int) -> list[str]:
        return await read_shelf(self._link, self._keys, index, after, count)

    async def count(self, index: str) -> int:
        return await self._tally.count(index)

    async def due_times(self) -> dict[str, int]:
        times: dict[str, int] = {}
        for keys in self._keys.partitions:
            reads = [
                ["ZRANGE", due, "0", "-1", "WITHSCORES"]
                for due in (keys.due_running, keys.due_ended)
            ]
            for scores in await self._link.batch(reads):
                times |= {game_id.decode(): int(due_at) for game_id, due_at in scores.items()}
        return times

    async def overdue(self, due_before: int) -> list[str]:
        partitions = self._keys.partitions
        due_sets = [(number, each.due_running) for number, each in enumerate(partitions)]
        due_sets += [(number, each.due_ended) for number, each in enumerate(partitions)]
        # Games that this version cannot read stay due for one that can, so look past them.
        limits = [str(_SWEPT + len(self._unreadable.get(n, ()))) for n in range(len(partitions))]
        pieces = await self._link.batch(
            [
                ["ZRANGEBYSCORE", key, "-inf", f"({due_before}", "LIMIT", "0", limits[number]]
                for number, key in due_sets
            ]
        )
        due = [game_id.decode() for piece in pieces for game_id in piece]
        for known in self._unreadable.values():
            known.intersection_update(due)
        skipped = set[str]().union(*self._unreadable.values())
        return [game_id for game_id in due if game_id not in skipped]

    async def subscribe(self, game_id: str) -> None:
        await self._notices.subscribe(game_id)

    def unsubscribe(self, game_id: str) -> None:
        self._notices.unsubscribe(game_id)

    async def _connect(self, authorities: bytes | None, closing: AsyncExitStack) -> None:
        commands = await closing.enter_async_context(Client(self._location, authorities))
        self._link = link = Link(commands, self._keys)
        self._tally = Tally(link, self._keys)
        self._notices = notices = Notices(link, self._keys, self._listener)
        listening = Client(self._location, authorities, notices.hear)
        await closing.enter_async_context(listening)
        self._writer = Writer(link, self._keys, self._tally, notices, self._listener)
        closing.push_async_callback(self._writer.finish)
        while True:
            await link.check()
            # Not `writable`: only a running replica deletes what fills a full Valkey.
            if link.reachable:
                try:
                    return await notices.listen(listening)
                except GlideError as error:
                    link.trouble = one_line(error)
            if "permission" in link.trouble.lower():
                raise PermissionError
            await asyncio.sleep(QUICK_BEAT)

    def _decode(self, game_id: str, stored: bytes) -> Table:
        try:
            return codec.decode(stored)
        except codec.Unreadable as error:
            known = self._unreadable.setdefault(partition_of_game(game_id), set())
            if game_id not in known:
                known.add(game_id)
                log.error("cannot read a game", game_id=game_id, why=str(error))
            raise UnreadableGame(str(error)) from None

    def _mended(self) -> None:
        self._notices.doubt()
        self._listener.reconnected()


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
