"""Posts each ended game's record, at least once, signed as Standard Webhooks specifies."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

import structlog
from google.protobuf.json_format import MessageToDict
from standardwebhooks import Webhook

from liarsdice import v1 as pb
from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.http_client import Endpoint, RequestFailed
from liarsdice_server.runtime.transactions import Keeper
from liarsdice_server.tables.delivery import after_failure, with_delivery
from liarsdice_server.tables.encoding.views import public_view
from liarsdice_server.tables.policy import MINUTE, SECOND
from liarsdice_server.tables.state import Delivery, Table

_AT_ONCE = 32
# Turning events into JSON is slow, so a long game's are done a few at a time.
_EVENTS_AT_A_TIME = 25
_EVENTS_PER_READ = 500

log = structlog.get_logger()


@dataclass(frozen=True)
class WebhookTarget:
    url: str
    secret: bytes = field(repr=False)
    timeout: int = 15 * SECOND  # for the whole of one attempt


class Webhooks:
    def __init__(self, keeper: Keeper, receiver: WebhookTarget | None, metrics: Metrics) -> None:
        self._keeper = keeper
        self._receiver = receiver
        self._endpoint = Endpoint(receiver.url, receiver.timeout) if receiver else None
        # All three show from the start, or an alert would miss the first of a kind.
        self._attempts = {
            outcome: metrics.webhook_attempts.labels(outcome)
            for outcome in ("delivered", "failed", "given_up")
        }
        self._queue: asyncio.Queue[str] = asyncio.Queue()
        self._queued: set[str] = set()

    def enqueue(self, game_id: str) -> None:
        if game_id not in self._queued:
            self._queued.add(game_id)
            self._queue.put_nowait(game_id)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(_AT_ONCE if self._endpoint else 1):
                    group.create_task(self._work())
        finally:
            if self._endpoint:
                await self._endpoint.close()

    async def finish(self) -> None:
        """Waits for the attempts that are due or under way."""
        await self._queue.join()

    async def _work(self) -> None:
        keeper = self._keeper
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
            # Looked at again in any case: a due time that came meanwhile found it queued.
            self._queued.discard(game_id)
            self._queue.task_done()
            keeper.scheduler.no_later_than(game_id, keeper.clock.now() + wait)

    async def _attempt(self, game_id: str) -> None:
        keeper = self._keeper
        table = await keeper.store.load(game_id)
        now = keeper.clock.now()
        if table is None or table.delivery is None or table.delivery.next_at > now:
            return
        attempt = table.delivery.attempts + 1
        # Claimed first, so that other replicas leave it alone unless this one dies.
        lease = (self._receiver.timeout if self._receiver else 0) + 5 * SECOND
        if not await self._note(table, Delivery(attempt, now + lease)):
            return
        failure = await self._post(table)
        post = after_failure(table, attempt, keeper.clock.now()) if failure else None
        while (latest := await keeper.store.load(game_id)) and latest.delivery:
            if await self._note(latest, post):
                break
        outcome = "failed" if post else "given_up" if failure else "delivered"
        self._attempts[outcome].inc()
        if post:
            log.warning("result not posted", game_id=game_id, attempt=attempt, cause=failure)
        elif failure:
            log.error("gave up posting a result", game_id=game_id, attempt=attempt, cause=failure)

    async def _note(self, table: Table, post: Delivery | None) -> bool:
        keeper = self._keeper
        change = with_delivery(table, post, keeper.clock.now(), keeper.policy)
        return await keeper.commit(table, change.table, change.events)

    async def _post(self, table: Table) -> str:
        """What went wrong, in words that hold nothing of the URL; "" for nothing."""
        receiver, endpoint = self._receiver, self._endpoint
        if receiver is None or endpoint is None:
            return "this replica has no --webhook-url"
        body = await self._payload(table)
        message_id = f"game_ended_{table.game_id}"
        # The real time, since the receiver holds it against its own.
        sent = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(sent.timestamp())),
            "webhook-signature": Webhook(receiver.secret).sign(message_id, sent, body),
        }
        try:
            async with endpoint.request("POST", headers, body):
                return ""
        except RequestFailed as failure:
            return str(failure)

    async def _payload(self, table: Table) -> str:
        events: list[str] = []
        for after in range(0, table.revision, _EVENTS_PER_READ):
            count = min(_EVENTS_PER_READ, table.revision - after)
            for event in await self._keeper.store.events(table.game_id, after, count):
                events.append(json.dumps(MessageToDict(pb.Event.FromString(event))))
                if len(events) % _EVENTS_AT_A_TIME == 0:
                    await asyncio.sleep(0)
        view = MessageToDict(pb.GameView.FromString(public_view(table)))
        record = f'{{"view": {json.dumps(view)}, "events": [{", ".join(events)}]}}'
        return f'{{"type": "game.ended", "timestamp": "{view["endTime"]}", "data": {record}}}'
