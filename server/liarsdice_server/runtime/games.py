"""Reads and changes existing games for a caller."""

from collections.abc import Awaitable
from functools import partial

from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.feeds import Feeds
from liarsdice_server.runtime.transactions import Transactions
from liarsdice_server.runtime.visits import Visits
from liarsdice_server.store.interface import Store, UnreadableGame
from liarsdice_server.tables import index
from liarsdice_server.tables.commands.dispatch import Action, Outcome, Request, decide
from liarsdice_server.tables.ids import is_game_id
from liarsdice_server.tables.permissions import Caller, viewer_seat
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table


def game_not_found() -> Refusal:
    return Refusal(
        Cause.GAME_NOT_FOUND, "there is no such game; game_id is wrong, or the game was deleted"
    )


class Games:
    def __init__(
        self,
        store: Store,
        transactions: Transactions,
        feeds: Feeds,
        visits: Visits,
        clock: Clock,
        policy: Policy,
    ) -> None:
        self._store = store
        self._transactions = transactions
        self._feeds = feeds
        self._note_call = visits.note_call
        self._clock = clock
        self._policy = policy

    async def load(self, game_id: str) -> Table:
        try:
            table = await self._store.load(game_id) if is_game_id(game_id) else None
        except UnreadableGame:
            self._feeds.changed(game_id)
            raise
        self._feeds.compare(game_id, table)
        if table is None:
            raise game_not_found()
        return table

    async def load_listed(self, sort_key: str) -> Table | None:
        """None if the game is gone or cannot be read, which must not fail a whole listing."""
        try:
            return await self._store.load(index.game_at(sort_key))
        except UnreadableGame:
            return None

    async def open(self, game_id: str, caller: Caller, as_player_id: str) -> tuple[Table, int]:
        """The table, and the seat whose view the caller gets."""
        table, now = await self.load(game_id), self._clock.now()
        seat = viewer_seat(table, caller, as_player_id, now)
        self._note_call(table, seat, now)
        return table, seat

    def act(self, action: Action[Request], request: Request, caller: Caller) -> Awaitable[Outcome]:
        game_id = request.game_id
        feed = self._feeds.get(game_id)  # its copy of the table saves a load
        return self._transactions.run(
            partial(self.load, game_id),
            partial(decide, action, request, caller, self._policy, self._note_call),
            cached=feed.table if feed else None,
        )
