"""A watch is a cursor into a game's log and a way to be woken. It holds no queue."""

from collections.abc import Callable
from operator import countOf

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.clock import Timer
from liarsdice_server.runtime.feeds import EVENTS, EVENTS_PER_MESSAGE
from liarsdice_server.runtime.transactions import Keeper, game_not_found
from liarsdice_server.tables import fields
from liarsdice_server.tables.encoding import fragments
from liarsdice_server.tables.encoding.views import your_part
from liarsdice_server.tables.encoding.wire import VARINT, nest, nest_each, tag
from liarsdice_server.tables.permissions import Caller, Login, viewer_seat
from liarsdice_server.tables.policy import SECOND
from liarsdice_server.tables.state import Table

HEARTBEAT = 25 * SECOND
PER_GAME = 1000
# However full the game, or any viewer could keep a player from reconnecting.
_KEPT_FOR_A_SEAT = 3

_VIEW, _SERVER_TIME = (tag(pb.WatchGameResponse, name) for name in ("view", "server_time"))
_HEARTBEAT = pb.WatchGameResponse(heartbeat=True).SerializeToString()
_NEVER = 1 << 62


def shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "this server is stopping; connect again")


class Watches:
    """Opens watches, within the limits."""

    def __init__(self, keeper: Keeper, most: int) -> None:
        self.keeper = keeper
        self.count = 0
        self.closing = False
        self.most = most

    async def open(
        self, request: pb.WatchGameRequest, caller: Caller, wake: Callable[["Watch"], None]
    ) -> "Watch":
        """The watch is woken at once, and its owner must close it."""
        keeper = self.keeper
        table, seat = await keeper.look(request.game_id, caller, request.as_player_id)
        if request.after_revision < 0:
            raise fields.invalid("after_revision", "cannot be negative")
        if request.after_revision > table.revision:
            raise Refusal(
                Reason.REVISION_AHEAD,
                f"this game is at revision {table.revision}; watch again with no after_revision",
            )
        self._check_room(table, seat)
        watch = Watch(self, table, seat, request, caller, wake)
        try:
            if keeper.store.traits.multi_writer:
                # Whatever was committed before the subscription took hold is found by looking.
                await keeper.store.subscribe(table.game_id)
                await keeper.feeds.refresh(watch.feed)
        except BaseException:
            watch.close()
            raise
        watch.begin()
        return watch

    def close(self) -> None:
        self.closing = True
        self.keeper.feeds.wake_all()

    def _check_room(self, table: Table, seat: int) -> None:
        if self.closing:
            raise shutting_down()
        if self.count >= self.most:
            raise Refusal(Reason.TOO_MANY_WATCHERS, "this server has all the watches it allows")
        feed = self.keeper.feeds.get(table.game_id)
        if feed is None or len(feed.wakers) < PER_GAME:
            return
        if not seat or countOf(feed.wakers.values(), seat) >= _KEPT_FOR_A_SEAT:
            raise Refusal(Reason.TOO_MANY_WATCHERS, f"a game allows {PER_GAME} watches")


class Watch:
    __slots__ = (
        "_as_player_id",
        "_begun",
        "_caller",
        "_checked_seats",
        "_cursor",
        "_expires_at",
        "_owes_view",
        "_seat",
        "_sent_at",
        "_stay_open",
        "_timer",
        "_wake_owner",
        "_watches",
        "feed",
        "over",
    )

    def __init__(
        self,
        watches: Watches,
        table: Table,
        seat: int,
        request: pb.WatchGameRequest,
        caller: Caller,
        wake: Callable[["Watch"], None],
    ) -> None:
        self.over = False
        self._watches = watches
        self._caller = caller
        self._as_player_id = request.as_player_id
        self._stay_open = request.stay_open
        self._wake_owner = wake
        self._expires_at = caller.expires_at if isinstance(caller, Login) else _NEVER
        self._cursor = (
            request.after_revision if request.HasField("after_revision") else table.revision
        )
        self._owes_view = True
        self._begun = False
        self._checked_seats = table.seats
        self._seat = seat
        self._sent_at = watches.keeper.clock.now()
        self._timer: Timer | None = None
        self.feed = watches.keeper.feeds.attach(table, seat, self._wake)
        watches.count += 1

    def begin(self) -> None:
        self._begun = True
        self._set_timer(self._sent_at + HEARTBEAT)
        self._wake()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._watches.keeper.feeds.detach(self.feed, self._wake)
        self._watches.count -= 1

    async def take(self) -> bytes:
        """The next WatchGameResponse, or no bytes if there is no news. Then look at `over`."""
        if self._watches.closing:
            raise shutting_down()
        feed = self.feed
        table, public = feed.table, feed.public
        now = self._watches.keeper.clock.now()
        if table.seats is not self._checked_seats or now >= self._expires_at:
            self._seat = viewer_seat(table, self._caller, self._as_player_id, now)
            self._checked_seats = table.seats

        cursor = self._cursor
        if cursor == table.revision:
            if not self._owes_view:
                return self._when_idle(now)
            events = b""
        elif cursor == feed.news_from:
            events = feed.news
        else:
            count = min(table.revision - cursor, EVENTS_PER_MESSAGE)
            events = await self._read_log(cursor, count)
            if cursor + count < table.revision:
                self._cursor, self._sent_at = cursor + count, now
                self._wake()
                return events + nest(_SERVER_TIME, fragments.timestamp(now))

        self._cursor, self._sent_at, self._owes_view = table.revision, now, False
        self.over = feed.gone or (table.ending is not None and not self._stay_open)
        view = public + your_part(table, self._seat)
        time = fragments.timestamp(now)
        return b"".join(
            (events, _VIEW, VARINT[len(view)], view, _SERVER_TIME, VARINT[len(time)], time)
        )

    async def _read_log(self, after: int, count: int) -> bytes:
        # A store that fell back to an older copy can be behind a cursor.
        store, game_id = self._watches.keeper.store, self.feed.table.game_id
        events = await store.events(game_id, after, count) if count > 0 else []
        if len(events) != count:
            raise game_not_found()
        return nest_each(EVENTS, events)

    def _when_idle(self, now: int) -> bytes:
        if self.feed.gone:
            if self.feed.table.ending is None:
                raise game_not_found()
            self.over = True
        elif now >= self._sent_at + HEARTBEAT:
            self._sent_at = now
            return _HEARTBEAT + nest(_SERVER_TIME, fragments.timestamp(now))
        return b""

    def _wake(self) -> None:
        if self._begun:
            self._wake_owner(self)

    def _set_timer(self, when: int) -> None:
        clock = self._watches.keeper.clock
        self._timer = clock.call_at(min(when, self._expires_at), self._on_timer)

    def _on_timer(self) -> None:
        keeper = self._watches.keeper
        now = keeper.clock.now()
        if now >= self._expires_at:
            self._wake()
        elif now >= self._sent_at + HEARTBEAT:
            if keeper.store.traits.multi_writer:
                keeper.feeds.look_again(self.feed)
            self._wake()
            self._set_timer(now + HEARTBEAT)
        else:
            self._set_timer(self._sent_at + HEARTBEAT)
