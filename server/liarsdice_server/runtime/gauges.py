"""The metrics that are read when they are asked for, rather than counted as things happen."""

import asyncio

from prometheus_client import Gauge, ProcessCollector, disable_created_metrics, generate_latest

from liarsdice import v1 as pb
from liarsdice_server.refusal import Refusal
from liarsdice_server.runtime.host import Host
from liarsdice_server.tables import index

_STATES = {
    name.removeprefix("GAME_STATE_").lower(): index.listing(state)
    for name, state in pb.GameState.items()
    if state
}


class Gauges:
    def __init__(self, host: Host) -> None:
        self._store = store = host.keeper.store
        self._registry = host.metrics.registry
        disable_created_metrics()  # type: ignore[no-untyped-call]
        ProcessCollector(namespace="liarsdice", registry=self._registry)
        games = self._gauge("games", "Games in the store, which replicas share.", "state")
        self._shelves = {shelf: games.labels(state) for state, shelf in _STATES.items()}
        self._shelves[index.UNPOSTED] = self._gauge(
            "webhooks_pending", "Results in the store that the webhook has yet to take."
        )
        watches = self._gauge("watches", "Open watches, those on Multiplex streams too.")
        watches.set_function(lambda: host.watches.count)
        lag = self._gauge("lag_seconds", "How long a new call waits for the event loop.")
        lag.set_function(lambda: host.load.lag)
        available = self._gauge("store_available", "1 while the store answers and takes writes.")
        available.set_function(lambda: store.available)

    async def exposition(self) -> bytes:
        """Every metric, in Prometheus's text format."""
        await asyncio.gather(*(self._count(*pair) for pair in self._shelves.items()))
        return generate_latest(self._registry)

    def _gauge(self, name: str, about: str, *labels: str) -> Gauge:
        return Gauge(f"liarsdice_{name}", about, labels, registry=self._registry)

    async def _count(self, shelf: str, gauge: Gauge) -> None:
        try:
            gauge.set(await self._store.count(shelf))
        except Refusal:
            # The other metrics matter most when the store is down.
            gauge.set(float("nan"))
