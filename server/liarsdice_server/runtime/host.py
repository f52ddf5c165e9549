"""One replica's parts, put together."""

import asyncio

from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.due_worker import Duties
from liarsdice_server.runtime.lag import Load
from liarsdice_server.runtime.matchmaking import Seating
from liarsdice_server.runtime.transactions import Keeper
from liarsdice_server.runtime.watches import Watches
from liarsdice_server.runtime.webhooks import Webhooks, WebhookTarget
from liarsdice_server.store.interface import Store
from liarsdice_server.tables.policy import Policy


class Host:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        policy: Policy,
        max_games: int,
        max_watches: int,
        max_lag: int,
        receiver: WebhookTarget | None,
    ) -> None:
        self.metrics = Metrics()
        self.load = Load(max_lag)
        self.keeper = Keeper(store, clock, policy)
        self.seating = Seating(self.keeper, self.load, max_games)
        self.watches = Watches(self.keeper, max_watches)
        self.webhooks = Webhooks(self.keeper, receiver, self.metrics)
        self.duties = Duties(self.keeper, self.webhooks, self.metrics)
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        await self.keeper.store.open(self.keeper)
        chores = (self.duties.run(), self.webhooks.run(), self.load.measure())
        self._tasks = [asyncio.create_task(chore) for chore in chores]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.keeper.feeds.close()
        await self.keeper.store.close()
