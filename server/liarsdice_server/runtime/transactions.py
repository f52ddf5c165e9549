"""The one path of every change: load, decide, commit unless somebody else has, wake watchers."""

import structlog

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.feeds import Feeds
from liarsdice_server.runtime.scheduler import Scheduler
from liarsdice_server.store.interface import Store, UnreadableGame
from liarsdice_server.tables.commands.dispatch import Action, Outcome, Request, decide
from liarsdice_server.tables.ids import is_game_id
from liarsdice_server.tables.permissions import Caller, viewer_seat
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table

log = structlog.get_logger()


def game_not_found() -> Refusal:
    return Refusal(
        Reason.GAME_NOT_FOUND, "there is no such game; check game_id, or it was cleared away"
    )


class Keeper:
    """It is also the store's listener."""

    def __init__(self, store: Store, clock: Clock, policy: Policy) -> None:
        self.store = store
        self.clock = clock
        self.policy = policy
        self.feeds = Feeds(store)
        self.scheduler = Scheduler(clock)
        # For all that a new replica knows, nobody was serving until now.
        self.outage_at = clock.now()

    async def load(self, game_id: str) -> Table:
        table = await self.store.load(game_id) if is_game_id(game_id) else None
        if table is None:
            raise game_not_found()
        return table

    async def load_listed(self, game_id: str) -> Table | None:
        """None if it has gone or is in a later format, which must not spoil a whole listing."""
        try:
            return await self.store.load(game_id)
        except UnreadableGame:
            return None

    async def look(self, game_id: str, caller: Caller, as_player_id: str) -> tuple[Table, int]:
        """The table, and the seat through which the caller sees it."""
        table = await self.load(game_id)
        return table, viewer_seat(table, caller, as_player_id, self.clock.now())

    async def act(self, action: Action[Request], request: Request, caller: Caller) -> Outcome:
        # A watched game's table is at hand, which saves a trip. Only a commit proves it current.
        if self.store.traits.remote and (feed := self.feeds.get(request.game_id)):
            table = feed.table
            try:
                outcome = decide(table, action, request, caller, self.clock.now(), self.policy)
            except Refusal:
                pass
            else:
                changes = outcome.table is not table
                if changes and await self.commit(table, outcome.table, outcome.events):
                    return outcome
        while True:
            table = await self.load(request.game_id)
            outcome = decide(table, action, request, caller, self.clock.now(), self.policy)
            if await self.commit(table, outcome.table, outcome.events):
                return outcome

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        """False means: load, and decide again."""
        if after is before:
            return True
        if not await self.store.commit(before, after, events):
            return False
        if before is None or before.state != after.state:
            _log_stage(before, after)
        return True

    async def delete(self, table: Table) -> bool:
        deleted = await self.store.delete(table)
        if deleted:
            self.scheduler.forget(table.game_id)
        return deleted

    def committed(self, table: Table, events: tuple[bytes, ...]) -> None:
        self.feeds.committed(table, events)
        self.scheduler.no_later_than(table.game_id, table.due_at)

    def changed(self, game_id: str, version: int) -> None:
        self.feeds.changed(game_id, version)

    def reconnected(self) -> None:
        self.outage_at = self.clock.now()
        self.feeds.look_again_at_all()


def _log_stage(before: Table | None, table: Table) -> None:
    if table.ending:
        reason = pb.EndReason.Name(pb.EndReason.ValueType(table.ending.reason))
        log.info("game ended", game_id=table.game_id, reason=reason.removeprefix("END_REASON_"))
    else:
        log.info(
            "game started" if before else "game created",
            game_id=table.game_id,
            variant=table.rules.variant.name,
            players=sum(bool(seat.arrival) for seat in table.seats),
        )
