"""Whether this replica is too busy to take on another game."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from statistics import median
from time import perf_counter

# It takes three late samples of five, so a spike of under a second refuses nobody.
_EVERY = 0.5
_SAMPLES = 5


class Load:
    def __init__(self, max_lag: int) -> None:
        """In milliseconds; 0 never refuses."""
        self._max_lag = max_lag / 1000
        self._lags = deque([0.0] * _SAMPLES, maxlen=_SAMPLES)
        self.wait_in_line: Callable[[], Awaitable[None]] | None = None
        """Takes as long as a call now waits. Without it, only the event loop's delay is seen."""

    @property
    def lag(self) -> float:
        """Seconds that a new call waits. One pause, however long, does not move a median."""
        return median(self._lags)

    @property
    def overloaded(self) -> bool:
        return 0 < self._max_lag < self.lag

    async def measure(self) -> None:
        while True:
            due = perf_counter() + _EVERY
            await asyncio.sleep(_EVERY)
            if self.wait_in_line:
                await self.wait_in_line()
            self.note(max(0.0, perf_counter() - due))

    def note(self, lag: float) -> None:
        self._lags.append(lag)
