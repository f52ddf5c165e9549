"""Counts what a call or a Multiplex message holds, and makes it wait for its turn."""

from collections.abc import Hashable

from liarsdice_server.fairness import quota
from liarsdice_server.fairness.arrivals import Arrivals
from liarsdice_server.fairness.flow import Flow
from liarsdice_server.fairness.queue import FairQueue, take_turn
from liarsdice_server.fairness.quota import LARGE_BUFFER, Quota

_LARGEST_MESSAGE = 1 << 20


class Admission:
    def __init__(self, queue: FairQueue, arrivals: Arrivals) -> None:
        self.queue = queue
        self.buffers = Quota(quota.BUFFERED_BYTES, quota.too_much_buffered)
        self._waiting = Quota(quota.WAITING_CALLS, quota.too_many_calls)
        self.arrivals = arrivals

    def enter(self, flow: Flow, message: bytes, mover: Hashable | None) -> None:
        """Raises RATE_LIMITED. `mover` is the call or the stream, if the message may be a move."""
        if len(message) > LARGE_BUFFER:
            self.buffers.change(flow, len(message))
        if mover is not None:
            self.arrivals.add(mover, message)

    def leave(self, flow: Flow, message: bytes, mover: Hashable | None) -> None:
        if len(message) > LARGE_BUFFER:
            self.buffers.change(flow, -len(message))
        if mover is not None:
            self.arrivals.remove(mover)

    def check_room(self, flow: Flow) -> None:
        """Raises RATE_LIMITED. It comes before whatever could not be refused once it has begun."""
        self.buffers.check(flow, _LARGEST_MESSAGE)

    async def wait_for_turn(self, flow: Flow) -> None:
        """For a new call on a busy server. Raises RATE_LIMITED."""
        with self._waiting.hold(flow, 1):
            await take_turn()
