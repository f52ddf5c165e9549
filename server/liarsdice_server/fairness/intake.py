"""The queues in which calls wait before the server knows whose they are."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from time import monotonic

# Takes as long as a new call waits in gRPC's accept queues.
Probe = Callable[[], Awaitable[None]]

# More turns of the event loop than a request takes from its socket to the pipeline.
_LOOP_TURNS = 6
# Enough to accept a full backlog of connections, at one for each turn of the loop.
_MAX_ROUNDS = 1000
# In seconds. A check costs as much as a call or two.
_CHECK_EVERY = 0.1
_LONG_WAIT = 0.05


class Intake:
    """The transports count what they accept here."""

    def __init__(self) -> None:
        self.probe: Probe | None = None
        self.calls: Counter[str] = Counter()  # on gRPC, by method
        self.connections = 0  # on HTTP
        self.late_reads = 0  # on HTTP, from the read pacer's backlog
        self._checked = 0
        self._checked_at = 0.0
        self._check: asyncio.Task[None] | None = None

    def is_behind(self) -> bool:
        """Whether calls wait long to be accepted. Asking starts a new check now and then."""
        age = monotonic() - self._checked_at
        if self._check and not self._check.done():
            return age > _LONG_WAIT
        if age > _CHECK_EVERY:
            self.check()
        return False

    @property
    def _on_http(self) -> int:
        return self.connections + self.late_reads

    def check(self) -> asyncio.Task[None] | None:
        """Runs `drained` in the background. None if nothing was accepted since the last check."""
        if not self._check or self._check.done():
            self._checked_at = monotonic()
            checked, self._checked = self._checked, self.calls.total() + self._on_http
            self._check = asyncio.create_task(self.drained()) if self._checked > checked else None
        return self._check

    async def drained(self) -> None:
        """Returns once every call that has arrived so far has been accepted."""
        if self.probe:
            await self.probe()
        for _ in range(_MAX_ROUNDS):
            accepted = self._on_http
            for _ in range(_LOOP_TURNS):
                await asyncio.sleep(0)
            if self._on_http == accepted:
                return

    async def close(self) -> None:
        self.probe = None
        if self._check:
            self._check.cancel()
            await asyncio.wait([self._check])
