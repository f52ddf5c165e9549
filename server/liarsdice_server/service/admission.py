"""Counts what a call or a Multiplex message holds, and makes it wait for its turn."""

from collections.abc import Hashable

from liarsdice_server.fairness import quota
from liarsdice_server.fairness.arrivals import Arrivals
from liarsdice_server.fairness.flow import Flow
from liarsdice_server.fairness.queue import FairQueue, take_turn
from liarsdice_server.fairness.quota import LARGE_BUFFER, Quota

# What a transport spends on a call. Uncharged, cheap calls would be answered and sent again faster
# than they can be accepted, and the flood would stay in the queue that everybody shares.
ACCEPT_SECONDS = 0.0003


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

    def must_wait(self, flow: Flow, *, is_move: bool) -> bool:
        """For a new call. Raises RATE_LIMITED for a move, which never waits for room."""
        if is_move:
            self.buffers.check(flow)
        return self.queue.is_busy() or (not is_move and self.buffers.is_short(flow))

    async def wait(self, flow: Flow, *, is_move: bool) -> None:
        """Until it is a new call's turn, and there is room for its reply. Raises RATE_LIMITED."""
        with self._waiting.hold(flow, 1):
            await take_turn(ACCEPT_SECONDS)
            if is_move:
                self.buffers.check(flow)
            elif self.buffers.is_short(flow):
                await self.buffers.wait_for_room(flow)
