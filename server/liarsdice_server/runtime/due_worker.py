"""Sees to games as they fall due: bots, deadlines, results and expiry."""

import asyncio

import structlog

from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.transactions import Keeper
from liarsdice_server.runtime.webhooks import Webhooks
from liarsdice_server.store.interface import UnreadableGame
from liarsdice_server.tables.deadlines import due_at
from liarsdice_server.tables.delivery import with_delivery
from liarsdice_server.tables.policy import MINUTE, SECOND
from liarsdice_server.tables.state import Table
from liarsdice_server.tables.timers import tick

SWEEP_EVERY = 2 * SECOND
# A sweep takes only so many, so one that found any is soon followed by another.
_SWEEP_AGAIN = SECOND // 2
# How long another replica's timer is given before this one steps in.
ABANDONED_AFTER = SECOND
# Enough to hide a network's delay. With no network, more would only take turns from calls.
_WORKERS_ON_A_SHARED_STORE = 8

log = structlog.get_logger()


class Duties:
    def __init__(self, keeper: Keeper, webhooks: Webhooks, metrics: Metrics) -> None:
        self._keeper = keeper
        self._webhooks = webhooks
        self._metrics = metrics

    async def run(self) -> None:
        traits = self._keeper.store.traits
        async with asyncio.TaskGroup() as group:
            for _ in range(_WORKERS_ON_A_SHARED_STORE if traits.remote else 1):
                group.create_task(self._work())
            if traits.multi_writer:
                group.create_task(self._sweep())

    async def _work(self) -> None:
        keeper = self._keeper
        while True:
            game_id = await keeper.scheduler.next_due()
            try:
                await self._see_to(game_id)
            except UnreadableGame:
                pass  # it stays due in the store, for a replica that can read it
            except Exception as error:
                away = isinstance(error, Refusal) and error.reason is Reason.STORE_UNAVAILABLE
                if not away:
                    log.exception("could not see to a game", game_id=game_id)
                wait = SECOND if away else MINUTE
                keeper.scheduler.no_later_than(game_id, keeper.clock.now() + wait)
            # Calls get their turn between any two duties, however many bots have no delay.
            await asyncio.sleep(0)

    async def _see_to(self, game_id: str) -> None:
        while table := await self._keeper.store.load(game_id):
            if await self._act_on(table):
                return

    async def _act_on(self, table: Table) -> bool:
        keeper = self._keeper
        now = keeper.clock.now()
        due = due_at(table, keeper.policy)
        if now < due and now < table.due_at:
            keeper.scheduler.no_later_than(table.game_id, min(due, table.due_at))
            return True
        if table.delivery:
            self._webhooks.enqueue(table.game_id)
            return True
        if table.ending:
            if now >= due:
                return await keeper.delete(table)
            # This replica keeps ended games for longer than the one that ended it.
            return await keeper.commit(
                table, with_delivery(table, None, now, keeper.policy).table, ()
            )
        result = tick(table, now, keeper.outage_at, keeper.policy)
        committed = await keeper.commit(table, result.change.table, result.change.events)
        if committed and result.timed_out:
            self._metrics.timeouts.inc()
        return committed

    async def _sweep(self) -> None:
        keeper, clock = self._keeper, self._keeper.clock
        found: list[str] = []
        while True:
            waited = asyncio.Event()
            wait = _SWEEP_AGAIN if found else SWEEP_EVERY
            timer = clock.call_at(clock.now() + wait, waited.set)
            found = []
            try:
                await waited.wait()
                found = await keeper.store.overdue(clock.now() - ABANDONED_AFTER)
            except Refusal as refusal:
                log.debug("could not sweep", reason=refusal.reason)
            except Exception:
                log.exception("could not sweep")
            finally:
                timer.cancel()
            for game_id in found:
                keeper.scheduler.no_later_than(game_id, clock.now())
