"""What this replica knows of the games that are being watched on it."""

import asyncio
from collections.abc import Callable

import structlog

from liarsdice import v1 as pb
from liarsdice_server.refusal import Refusal
from liarsdice_server.store.interface import Store
from liarsdice_server.tables.encoding.views import public_view, your_part
from liarsdice_server.tables.encoding.wire import nest_each, tag
from liarsdice_server.tables.state import Table

EVENTS_PER_MESSAGE = 500
EVENTS = tag(pb.WatchGameResponse, "events")

log = structlog.get_logger()


class Feed:
    """One game's latest table, and its last change, encoded once for all its watches."""

    __slots__ = ("gone", "news", "news_from", "public", "stale", "table", "wakers")

    def __init__(self, table: Table) -> None:
        self.wakers: dict[Callable[[], None], int] = {}  # and the seat that each looks through
        self.gone = False
        self.stale = False
        self.take_in(table, ())

    def take_in(self, table: Table, events: tuple[bytes, ...] | list[bytes]) -> None:
        """The events are the table's last ones."""
        self.table = table
        self.public = public_view(table)
        self.news = nest_each(EVENTS, events)
        self.news_from = table.revision - len(events)
        self.wake()

    def wake(self) -> None:
        for wake in self.wakers:
            wake()


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[str, Feed] = {}
        self._refreshing: dict[Feed, asyncio.Task[None]] = {}

    def get(self, game_id: str) -> Feed | None:
        return self._feeds.get(game_id)

    def view_for(self, table: Table, seat: int) -> bytes:
        """An encoded GameView. A watched game's public part has been built already."""
        feed = self._feeds.get(table.game_id)
        public = feed.public if feed and feed.table is table else public_view(table)
        return public + your_part(table, seat)

    def attach(self, table: Table, seat: int, wake: Callable[[], None]) -> Feed:
        feed = self._feeds.get(table.game_id)
        if feed is None:
            feed = self._feeds[table.game_id] = Feed(table)
        feed.wakers[wake] = seat
        return feed

    def detach(self, feed: Feed, wake: Callable[[], None]) -> None:
        del feed.wakers[wake]
        if not feed.wakers:
            del self._feeds[feed.table.game_id]
            self._store.unsubscribe(feed.table.game_id)

    def committed(self, table: Table, events: tuple[bytes, ...]) -> None:
        feed = self._feeds.get(table.game_id)
        if feed and table.version > feed.table.version:
            feed.take_in(table, events)

    def changed(self, game_id: str, version: int) -> None:
        feed = self._feeds.get(game_id)
        if feed and not 0 < version <= feed.table.version:
            self.look_again(feed)

    def look_again_at_all(self) -> None:
        for feed in self._feeds.values():
            self.look_again(feed)

    def wake_all(self) -> None:
        for feed in self._feeds.values():
            feed.wake()

    def look_again(self, feed: Feed) -> None:
        feed.stale = True
        if feed not in self._refreshing:
            self._refreshing[feed] = asyncio.create_task(self._keep_refreshing(feed))

    async def refresh(self, feed: Feed) -> None:
        game_id = feed.table.game_id
        table = await self._store.load(game_id)
        if table is None:
            feed.gone = True
            feed.wake()
        elif table.version > feed.table.version:
            known = feed.table.revision
            missed = table.revision - known
            events = []
            if 0 < missed <= EVENTS_PER_MESSAGE:
                events = await self._store.events(game_id, known, missed)
            self.committed(table, tuple(events))

    async def close(self) -> None:
        tasks = list(self._refreshing.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep_refreshing(self, feed: Feed) -> None:
        try:
            while feed.stale:
                feed.stale = False
                await self.refresh(feed)
        except Refusal as refusal:
            # It is looked at again when the store is back, and at each heartbeat.
            log.debug("could not look again", game_id=feed.table.game_id, reason=refusal.reason)
        finally:
            del self._refreshing[feed]
