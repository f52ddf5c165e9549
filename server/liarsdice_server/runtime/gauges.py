"""The metrics that are read at each scrape, rather than counted as things happen."""

import asyncio

from prometheus_client import Gauge

from liarsdice import v1 as pb
from liarsdice_server.observability.metrics import Metrics
from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.lag import LagMonitor
from liarsdice_server.runtime.watches import Watches
from liarsdice_server.store.interface import Room, Store
from liarsdice_server.tables import index

_STATES = {
    name.removeprefix("GAME_STATE_").lower(): index.listing(state)
    for name, state in pb.GameState.items()
    if state
}


class Gauges:
    def __init__(self, metrics: Metrics, store: Store, watches: Watches, lag: LagMonitor) -> None:
        self._metrics = metrics
        self._store = store
        self._by_index = {name: metrics.games.labels(state) for state, name in _STATES.items()}
        self._by_index[index.UNPOSTED] = metrics.webhooks_pending
        metrics.watches.set_function(lambda: watches.count)
        metrics.lag.set_function(lambda: lag.seconds)
        metrics.store_available.set_function(lambda: store.available)
        metrics.store_full.set_function(lambda: store.room <= Room.RESERVED)

    async def scrape(self) -> bytes:
        """Every metric, in Prometheus's text format."""
        await asyncio.gather(*(self._count(*pair) for pair in self._by_index.items()))
        return self._metrics.exposition()

    async def _count(self, index_name: str, gauge: Gauge) -> None:
        try:
            gauge.set(await self._store.count(index_name))
        except Refusal:
            # The other metrics matter most when the store is down.
            gauge.set(float("nan"))
