"""How long calls wait before they are handled, and whether that means overload."""

from collections import deque
from collections.abc import Awaitable, Callable
from statistics import median

from liarsdice_server.runtime.clock import Clock
from liarsdice_server.tables.policy import SECOND

# Overload takes three late samples out of five, so a sub-second spike refuses nobody.
SAMPLE_EVERY = SECOND // 2
_SAMPLES = 5

# Takes as long as a new call waits in a transport's own queue.
Probe = Callable[[], Awaitable[None]]


class LagMonitor:
    def __init__(self, max_lag: int, clock: Clock) -> None:
        """`max_lag` is in milliseconds. With 0 there is never an overload."""
        self._max_lag = max_lag / SECOND
        self._clock = clock
        self._samples = deque([0.0] * _SAMPLES, maxlen=_SAMPLES)

    @property
    def seconds(self) -> float:
        """A median, so that one pause does not move it, however long."""
        return median(self._samples)

    @property
    def overloaded(self) -> bool:
        return 0 < self._max_lag < self.seconds

    async def run(self, probe: Probe | None) -> None:
        """Without a probe, only the event loop's delay is measured."""
        while True:
            due = self._clock.monotonic() + SAMPLE_EVERY
            await self._clock.sleep(SAMPLE_EVERY)
            if probe:
                await probe()
            self.add_sample(max(0.0, self._clock.monotonic() - due) / SECOND)

    def add_sample(self, seconds: float) -> None:
        self._samples.append(seconds)
