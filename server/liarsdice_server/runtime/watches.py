"""Opens watches, within the limits."""

from collections.abc import Callable
from operator import countOf

from liarsdice import v1 as pb
from liarsdice_server.fairness.flow import current_flow
from liarsdice_server.fairness.slots import Slots
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.runtime.feeds import revision_ahead
from liarsdice_server.runtime.games import Games
from liarsdice_server.runtime.shutdown import shutting_down
from liarsdice_server.runtime.watch import Watch, WatchParts, watch_limit
from liarsdice_server.tables import fields
from liarsdice_server.tables.permissions import Caller
from liarsdice_server.tables.state import Table

MAX_PER_GAME = 1000
# Allowed even in a full game, or any viewer could keep a player from reconnecting.
_RESERVED_PER_SEAT = 3


class Watches:
    def __init__(self, parts: WatchParts, games: Games, max_watches: int) -> None:
        self._parts = parts
        self._games = games
        self._feeds = parts.feeds
        self._shutdown = parts.shutdown
        self._slots: Slots[Watch] = Slots(max_watches)

    @property
    def count(self) -> int:
        return self._feeds.watch_count

    async def open(
        self, request: pb.WatchGameRequest, caller: Caller, wake: Callable[[], None]
    ) -> Watch:
        """The caller must close the watch.

        `wake` must be this watch's own. It is called before this returns, and then whenever there
        may be an update.
        """
        table, seat = await self._games.open(request.game_id, caller, request.as_player_id)
        for field in ("after_revision", "after_chat"):
            if getattr(request, field) < 0:
                raise fields.invalid(Cause.NEGATIVE_NUMBER, field, "cannot be negative")
        if request.after_revision > table.revision:
            raise revision_ahead(table)
        self._check_room(table, seat)
        flow = current_flow.get()
        if self._slots.is_full:
            if (hoarder := self._slots.hoarder_for(flow)) is None:
                raise watch_limit()
            hoarder.displace()
        watch = Watch(self._parts, self._slots, table, seat, request, caller, wake)
        self._slots.add(watch, flow)
        try:
            await watch.start()
        except BaseException:
            watch.close()
            raise
        return watch

    def _check_room(self, table: Table, seat: int) -> None:
        if self._shutdown.streams_ended:
            raise shutting_down()
        feed = self._feeds.get(table.game_id)
        if feed is None or len(feed.watchers) < MAX_PER_GAME:
            return
        if not seat or countOf(feed.watchers.values(), seat) >= _RESERVED_PER_SEAT:
            raise Refusal(
                Cause.GAME_WATCH_LIMIT, f"a game allows {MAX_PER_GAME} watches", limit=MAX_PER_GAME
            )
