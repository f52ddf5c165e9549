"""Counts what a call or a Multiplex message holds, and makes it wait for its turn."""

from collections.abc import Hashable

from liarsdice_server.fairness import quota
from liarsdice_server.fairness.arrivals import Arrivals
from liarsdice_server.fairness.flow import Flow
from liarsdice_server.fairness.queue import FairQueue, take_turn
from liarsdice_server.fairness.quota import LARGE_BUFFER, Quota

# What a transport spends on a call. Uncharged, cheap calls would be answered and sent again faster
# than they can be accepted, and the flood would stay in the queue that everybody shares.
_ACCEPT_SECONDS = 0.0003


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

    def must_wait(self, flow: Flow, *, needs_room: bool) -> bool:
        """For a new call. Raises RATE_LIMITED."""
        lacks_room = self._lacks_room(flow, needs_room)
        return self.queue.is_busy() or lacks_room

    async def wait(self, flow: Flow, *, needs_room: bool) -> None:
        """Until it is a new call's turn, and there is room for its reply. Raises RATE_LIMITED."""
        with self._waiting.hold(flow, 1):
            await take_turn(_ACCEPT_SECONDS)
            if self._lacks_room(flow, needs_room):  # it may have changed meanwhile
                await self.buffers.wait_for_room(flow)

    async def pace(self, flow: Flow) -> None:
        """For a cheap request that bypasses the pipeline. Raises RATE_LIMITED."""
        if self.queue.is_busy():
            await self.queue.run(flow, self.wait(flow, needs_room=False))
        else:
            self.queue.charge(_ACCEPT_SECONDS)

    def _lacks_room(self, flow: Flow, needs_room: bool) -> bool:
        """A call that does not wait for room gets RATE_LIMITED instead, if there is none."""
        if needs_room:
            return self.buffers.is_short(flow)
        self.buffers.check(flow)
        return False
