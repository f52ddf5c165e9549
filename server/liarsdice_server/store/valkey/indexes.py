"""Reads a shelf, which lies in pieces across all the partitions."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable

from liarsdice_server.refusal import Refusal
from liarsdice_server.store.valkey.connection import Link, unavailable
from liarsdice_server.store.valkey.keys import Keys, Partition
from liarsdice_server.store.valkey.scripts import Reindex
from liarsdice_server.tables.ids import PARTITIONS

_LAST = "~"  # sorts after every position
_FRESH = 1.0  # seconds
_USABLE = 2.0


async def read_shelf(link: Link, keys: Keys, name: str, after: str, count: int) -> list[str]:
    """Takes a fair share from each partition, then more from any that held more than its share."""
    share = min(count, 2 * count // PARTITIONS + 4)
    unread: dict[Partition, str] = dict.fromkeys(keys.partitions, f"{name}/{after}")
    found: list[str] = []
    while unread and share > 0:
        pieces = await link.batch(
            [
                [
                    "ZRANGEBYLEX",
                    each.entries,
                    f"({last}",
                    f"({name}/{_LAST}",
                    "LIMIT",
                    "0",
                    str(share),
                ]
                for each, last in unread.items()
            ]
        )
        found = sorted(found + [entry.decode() for piece in pieces for entry in piece])[:count]
        unread = {
            each: piece[-1].decode()
            for each, piece in zip(unread, pieces, strict=True)
            if len(piece) == share and (len(found) < count or piece[-1].decode() < found[-1])
        }
        share = count
    return [entry[len(name) + 1 :] for entry in found]


class _Count:
    def __init__(self) -> None:
        self.pieces: list[int] = []
        self.read_at = float("-inf")
        self.reading: asyncio.Task[bool] | None = None
        self.written: set[int] = set()  # partitions, since the reading began


class Tally:
    """Counts of shelves: read only when asked for, at most once a second, and kept up between."""

    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys
        self._counts: dict[str, _Count] = {}
        self._writing: Counter[int] = Counter()

    async def count(self, name: str) -> int:
        if not self._link.reachable:
            raise unavailable()
        count = self._counts.get(name) or self._counts.setdefault(name, _Count())
        age = time.monotonic() - count.read_at
        if age > _FRESH:
            if count.reading is None or count.reading.done():
                count.reading = asyncio.create_task(self._read(name, count))
            if age > _USABLE and not await asyncio.shield(count.reading):
                raise unavailable()
        return sum(count.pieces)

    async def follow(self, partition: int, index: Reindex, write: Awaitable[int]) -> int:
        """Awaits one of this replica's writes, and counts it if it went through."""
        self._writing[partition] += 1
        for each in self._counts.values():
            each.written.add(partition)
        try:
            written = await write
        finally:
            self._writing[partition] -= 1
        for entries, step in ((index.gone_entries, -1), (index.new_entries, 1)) if written else ():
            for entry in entries:
                count = self._counts.get(entry.rpartition("/")[0])
                if count and count.pieces:
                    count.pieces[partition] += step
        return written

    async def _read(self, name: str, count: _Count) -> bool:
        count.written = set(+self._writing)
        began = time.monotonic()
        try:
            pieces = await self._link.batch(
                [
                    ["ZLEXCOUNT", each.entries, f"({name}/", f"({name}/{_LAST}"]
                    for each in self._keys.partitions
                ]
            )
        except Refusal:
            return False
        if count.pieces:
            # The reading may or may not show a write that overlapped it.
            for partition in count.written:
                pieces[partition] = count.pieces[partition]
        count.pieces, count.read_at = pieces, began
        return True
