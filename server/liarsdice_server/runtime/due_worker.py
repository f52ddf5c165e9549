"""Processes games as they fall due: bots' moves, deadlines, results and expiry."""

import asyncio
from functools import partial

import structlog

from liarsdice_server.fairness.arrivals import Arrivals
from liarsdice_server.fairness.flow import SERVER
from liarsdice_server.fairness.queue import FairQueue
from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.pauses import Pauses
from liarsdice_server.runtime.scheduler import Scheduler
from liarsdice_server.runtime.shutdown import Shutdown
from liarsdice_server.runtime.timeout_gate import TimeoutGate
from liarsdice_server.runtime.transactions import Transactions
from liarsdice_server.runtime.webhooks import Webhooks
from liarsdice_server.store.interface import Room, Store, UnreadableGame
from liarsdice_server.tables import timers
from liarsdice_server.tables.change import Commit
from liarsdice_server.tables.policy import MINUTE, SECOND, Policy
from liarsdice_server.tables.state import Table
from liarsdice_server.tables.timers import Plan, Task, Witness

# Enough to hide a network's latency. With a local store, more would only delay calls.
_WORKERS_FOR_A_REMOTE_STORE = 8

log = structlog.get_logger()


class DueWorker:
    def __init__(
        self,
        store: Store,
        transactions: Transactions,
        scheduler: Scheduler,
        webhooks: Webhooks,
        metrics: Metrics,
        clock: Clock,
        policy: Policy,
        queue: FairQueue,
        arrivals: Arrivals,
        shutdown: Shutdown,
    ) -> None:
        self._store = store
        self._transactions = transactions
        self._scheduler = scheduler
        self._webhooks = webhooks
        self._timeouts = metrics.timeouts
        self._clock = clock
        self._policy = policy
        self._pauses = Pauses(scheduler, clock)
        self._games_wait_for_room = False
        self._queue = queue
        self._shutdown = shutdown
        self._gate = TimeoutGate(arrivals, scheduler)

    def note_outage(self) -> None:
        """Players may have been unable to reach their games until now."""
        self._pauses.note_outage()
        if self._games_wait_for_room:
            self._games_wait_for_room = False
            self._scheduler.recheck_all()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._pauses.run())
            group.create_task(self._gate.run())
            for _ in range(_WORKERS_FOR_A_REMOTE_STORE if self._store.traits.remote else 1):
                group.create_task(self._work_in_turns())

    async def _work_in_turns(self) -> None:
        await self._queue.run(SERVER, self._work())

    async def _work(self) -> None:
        while True:
            game_id = await self._scheduler.next_due()
            try:
                await self._process(game_id)
            except UnreadableGame:
                pass  # it was set aside, or stays due in the store for a replica that can read it
            except Exception as error:
                outage = isinstance(error, Refusal) and error.reason is Reason.STORE_UNAVAILABLE
                if not outage:
                    log.exception("could not process a due game", game_id=game_id)
                self._retry(game_id, after=SECOND if outage else MINUTE)
            finally:
                self._scheduler.done(game_id)
            # Lets calls run between any two games, however many bots have no delay.
            await asyncio.sleep(0)

    async def _process(self, game_id: str) -> None:
        cleared_for = self._gate.take_clearance(game_id)
        table = await self._store.load(game_id)
        if table is None:
            return
        now = self._clock.check()
        plan = timers.plan(table, now, self._pauses.outage_at, self._policy, self._witness(table))
        is_penalty = plan.is_timeout or plan.task is Task.ABORT_IDLE
        if plan.task in (Task.WAIT, Task.WAIT_FOR_ROOM):
            self._games_wait_for_room |= plan.task is Task.WAIT_FOR_ROOM
            self._scheduler.no_later_than(game_id, plan.wait_until)
        elif plan.task is Task.POST_RESULT:
            self._webhooks.enqueue(game_id)
        elif plan.task is Task.DELETE:
            if not await self._store.delete(table):
                self._retry(game_id)
        elif is_penalty and self._shutdown.streams_ended:
            pass  # the ports are closed, so this is for the replica that takes over
        elif is_penalty and cleared_for != table.due_at:
            self._gate.hold(game_id, table.due_at)
        elif not await self._transactions.run(
            partial(self._store.load, game_id), partial(self._perform, plan), cached=table
        ):
            self._retry(game_id)
        elif plan.is_timeout:
            self._timeouts.inc()

    def _perform(self, plan: Plan, table: Table | None, _unchecked_now: int) -> Commit | None:
        if table is None:
            return None
        now, outage_at = self._clock.check(), self._pauses.outage_at
        return timers.perform(plan, table, now, outage_at, self._policy, self._witness(table))

    def _witness(self, table: Table) -> Witness:
        inherited = self._store.traits.multi_writer and not self._scheduler.committed_here(
            table.game_id, table.version
        )
        return Witness(self._pauses.recent, inherited, self._store.room is Room.NONE)

    def _retry(self, game_id: str, after: int = 0) -> None:
        self._scheduler.no_later_than(game_id, self._clock.now() + after)
