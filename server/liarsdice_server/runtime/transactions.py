"""The one loop behind every change: load, decide, commit, and start again on a conflict."""

from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

import structlog

from liarsdice import v1 as pb
from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.store.interface import Store
from liarsdice_server.tables.change import Commit
from liarsdice_server.tables.state import Table

_Loaded = TypeVar("_Loaded", bound=Table | None)
_Decision = TypeVar("_Decision", bound=Commit | None)

log = structlog.get_logger()


class Transactions:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def run(
        self,
        load: Callable[[], Awaitable[_Loaded]],
        decide: Callable[[_Loaded, int], _Decision],
        *,
        cached: Table | None = None,
        before_create: Callable[[], Awaitable[None]] | None = None,
    ) -> _Decision:
        """Returns the decision that was committed, or that needed no commit.

        `decide` takes what `load` returned and the time, and may be called more than once. To
        write nothing, it returns None or the table that it was given. If `load` returned None, the
        commit creates a game.

        `cached` saves the first load. It may be out of date, and only a successful commit proves
        otherwise, so any other result is decided again from the store.
        """
        while True:
            before = await load() if cached is None else cast(_Loaded, cached)
            is_fresh, cached = cached is None, None
            try:
                decision = decide(before, self._clock.now())
            except Refusal:
                if is_fresh:
                    raise
                continue
            if decision is None or decision.table is before:
                if is_fresh:
                    return decision
                continue
            if before is None and before_create:
                await before_create()
            if await self.commit(before, decision):
                return decision

    async def commit(self, before: Table | None, decision: Commit) -> bool:
        """One attempt, which is false on a conflict."""
        committed = await self._store.commit(before, decision.table, decision.events)
        if committed and (before is None or before.state != decision.table.state):
            _log_new_state(before, decision.table)
        return committed


def _log_new_state(before: Table | None, table: Table) -> None:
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
