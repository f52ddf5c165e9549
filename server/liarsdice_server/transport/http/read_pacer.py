"""Spreads a burst of HTTP requests over many turns of the event loop, with addresses taking turns.

A request costs about 0.2 ms before it reaches the fair queue, so thousands at once would hold up
every other connection for a second.
"""

import asyncio
from collections.abc import Callable

from liarsdice_server.fairness.intake import Intake
from liarsdice_server.fairness.round_robin import Group

# Work is counted in requests. A read of this many bytes counts as one more.
_BYTES_PER_REQUEST = 32 << 10
# For each turn of the loop: with no backlog, with one, and while new connections are coming in.
_AT_ONCE = 64
_FROM_BACKLOG = 8
# The loop accepts only one connection in a turn, so the turns must then be short.
_WHILE_ACCEPTING = 0.25

# Handles what a connection has read, and returns how many bytes that was.
Resume = Callable[[], int]


class ReadPacer:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._accepted = 0
        self._credit: float = _AT_ONCE
        self._backlog: Group[Resume] = Group()
        self._is_scheduled = False

    def admits(self, size: int) -> bool:
        """Whether a read may be handled now. If not, call `defer`."""
        self._schedule()
        if self._backlog.size or self._credit <= 0:
            return False
        self._credit -= 1 + size // _BYTES_PER_REQUEST
        return True

    def defer(self, address: str, resume: Resume) -> None:
        self._backlog.add([address], resume)

    def _schedule(self) -> None:
        if not self._is_scheduled:
            self._is_scheduled = True
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _next_turn(self) -> None:
        self._is_scheduled = False
        if not self._backlog.size:
            self._credit = _AT_ONCE
            return
        self._schedule()
        accepting = self._intake.connections != self._accepted
        self._accepted = self._intake.connections
        self._credit = min(self._credit, 0) + (_WHILE_ACCEPTING if accepting else _FROM_BACKLOG)
        while self._backlog.size and self._credit > 0:
            self._intake.late_reads += 1
            self._credit -= 1 + self._backlog.pop()() // _BYTES_PER_REQUEST
