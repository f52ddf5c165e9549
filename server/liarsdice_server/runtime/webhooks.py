"""Posts each ended game's record at least once, signed as Standard Webhooks specifies."""

import asyncio
import time
from dataclasses import dataclass, field
from functools import partial

import structlog

from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.http_client import Endpoint, RequestFailed
from liarsdice_server.runtime.scheduler import Scheduler
from liarsdice_server.runtime.transactions import Transactions
from liarsdice_server.runtime.webhook_body import Bodies
from liarsdice_server.store.interface import Store
from liarsdice_server.tables import delivery
from liarsdice_server.tables.policy import MINUTE, SECOND, Policy
from liarsdice_server.tables.state import Table

_WORKERS = 32
_LEASE_MARGIN = 5 * SECOND

log = structlog.get_logger()


@dataclass(frozen=True)
class WebhookTarget:
    url: str
    secret: bytes = field(repr=False)
    timeout: int = 15 * SECOND  # for the whole of one attempt


class Webhooks:
    def __init__(
        self,
        store: Store,
        transactions: Transactions,
        scheduler: Scheduler,
        metrics: Metrics,
        clock: Clock,
        policy: Policy,
        target: WebhookTarget | None,
    ) -> None:
        self._store = store
        self._transactions = transactions
        self._scheduler = scheduler
        self._attempts = metrics.webhook_attempts
        self._clock = clock
        self._policy = policy
        self._target = target
        self._endpoint = Endpoint(target.url, target.timeout) if target else None
        self._bodies = Bodies(store)
        self._queue: asyncio.Queue[str] = asyncio.Queue()
        self._queued: set[str] = set()

    def enqueue(self, game_id: str) -> None:
        if game_id not in self._queued:
            self._queued.add(game_id)
            self._queue.put_nowait(game_id)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(_WORKERS if self._endpoint else 1):
                    group.create_task(self._work())
        finally:
            if self._endpoint:
                await self._endpoint.close()

    async def idle(self) -> None:
        """Waits for the attempts that are queued or in progress."""
        await self._queue.join()

    async def _work(self) -> None:
        while True:
            game_id = await self._queue.get()
            wait = 0
            try:
                await self._attempt(game_id)
            except Refusal:
                wait = SECOND
            except Exception:
                log.exception("could not post a result", game_id=game_id)
                wait = MINUTE
            self._queued.discard(game_id)
            self._queue.task_done()
            # Even after a success: a due time that came meanwhile was ignored as already queued.
            self._scheduler.no_later_than(game_id, self._clock.now() + wait)

    async def _attempt(self, game_id: str) -> None:
        load = partial(self._store.load, game_id)
        lease = (self._target.timeout if self._target else 0) + _LEASE_MARGIN
        begin = partial(delivery.begin_attempt, lease=lease, policy=self._policy)
        leased = await self._transactions.run(load, begin)
        if leased is None or leased.table.delivery is None:
            return
        table, attempt = leased.table, leased.table.delivery.attempts
        failure = await self._post(table)
        retry = delivery.next_attempt(table, attempt, self._clock.now()) if failure else None
        if not retry:
            self._bodies.forget(table)
        end = partial(delivery.end_attempt, retry=retry, policy=self._policy)
        await self._transactions.run(load, end)
        self._attempts.labels("failed" if retry else "given_up" if failure else "delivered").inc()
        if retry:
            log.warning("result not posted", game_id=game_id, attempt=attempt, cause=failure)
        elif failure:
            log.error("gave up posting a result", game_id=game_id, attempt=attempt, cause=failure)

    async def _post(self, table: Table) -> str:
        """Returns what went wrong, without any part of the URL, or "" on success."""
        target, endpoint = self._target, self._endpoint
        if target is None or endpoint is None:
            return "this replica has no --webhook-url"
        body = await self._bodies.build(table)
        message_id = f"game_ended_{table.game_id}"
        # The real time, since the receiver compares it with its own clock.
        sent = str(int(time.time()))
        headers = {
            "content-type": "application/json",
            "content-length": str(body.length),
            "webhook-id": message_id,
            "webhook-timestamp": sent,
            "webhook-signature": await body.signature(target.secret, message_id, sent),
        }
        try:
            async with endpoint.request("POST", headers, body):
                return ""
        except RequestFailed as failure:
            return str(failure)
