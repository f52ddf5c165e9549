"""Limits how much of something each connection and each caller holds. The platform has no limit."""

import asyncio
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from liarsdice_server.fairness.flow import Flow
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Cause, Refusal

_MEBIBYTE = 1 << 20
_EVERYBODY = None
# In seconds.
_RETRY_AFTER = 1.0
_LONGEST_WAIT = 10.0

# A smaller buffer is not counted. The limits on watches, streams and waiting calls cover those.
LARGE_BUFFER = 8 << 10


class Shares(Frozen, frozen=True, kw_only=True):
    guaranteed: int  # to each connection, whatever others hold
    connection: int
    caller: int
    total: int


BUFFERED_BYTES = Shares(
    guaranteed=64 << 10, connection=32 * _MEBIBYTE, caller=64 * _MEBIBYTE, total=192 * _MEBIBYTE
)
WAITING_CALLS = Shares(guaranteed=100, connection=10_000, caller=12_000, total=24_000)
AUXILIARY_STREAMS = Shares(guaranteed=4, connection=250, caller=1000, total=4000)


def too_much_buffered() -> Refusal:
    message = "too much of your data is in progress; read what was sent, and send less at once"
    return Refusal(Cause.TOO_MUCH_BUFFERED, message, retry_after=_RETRY_AFTER)


def too_many_calls() -> Refusal:
    message = "too many of your calls are waiting; send fewer at once"
    return Refusal(Cause.TOO_MANY_CALLS, message, retry_after=_RETRY_AFTER)


class _Waiters:
    """Those who wait for room on one connection, in order."""

    def __init__(self) -> None:
        self.count = 0
        self.turn = asyncio.Lock()
        self.gave_back = asyncio.Event()
        self.note_progress()

    def note_progress(self) -> None:
        self.give_up_at = asyncio.get_running_loop().time() + _LONGEST_WAIT
        self.gave_back.set()


class Quota:
    def __init__(self, shares: Shares, refusal: Callable[[], Refusal]) -> None:
        self._shares = shares
        self._refusal = refusal
        self._held: Counter[Hashable] = Counter()
        self._waiters: dict[Hashable, _Waiters] = {}

    def allows(self, flow: Flow, amount: int, part: float = 1) -> bool:
        """Whether it would be within that part of its share."""
        shares, held = self._shares, self._held
        on_connection = held[flow.address, flow.connection] + amount
        return (
            flow.is_platform
            or on_connection <= shares.guaranteed
            or (
                on_connection <= shares.connection * part
                and held[flow.address] + amount <= shares.caller * part
                and held[_EVERYBODY] + amount <= shares.total * part
            )
        )

    def is_short(self, flow: Flow, amount: int = 0) -> bool:
        """Whether the flow should put off what it can. The other half is for what it cannot."""
        return bool(self._held) and not self.allows(flow, amount, part=0.5)

    async def wait_for_room(self, flow: Flow) -> None:
        """Raises RATE_LIMITED if its connection gives nothing back for a long time."""
        connection = flow.address, flow.connection
        waiters = self._waiters.setdefault(connection, _Waiters())
        waiters.count += 1
        try:
            async with waiters.turn:
                while self.is_short(flow):
                    waiters.gave_back.clear()
                    async with asyncio.timeout_at(waiters.give_up_at):
                        await waiters.gave_back.wait()
        except TimeoutError:
            if self.is_short(flow):  # other connections may have made room
                raise self._refusal() from None
        finally:
            waiters.count -= 1
            if not waiters.count:
                del self._waiters[connection]

    def change(self, flow: Flow, amount: int) -> None:
        """Takes a positive amount, or raises RATE_LIMITED. A negative one gives it back."""
        if amount > 0 and not self.allows(flow, amount):
            raise self._refusal()
        self.add(flow, amount)

    def check(self, flow: Flow) -> None:
        """Raises RATE_LIMITED if the flow holds more than its share."""
        if self._held and not self.allows(flow, 0):
            raise self._refusal()

    def add(self, flow: Flow, amount: int) -> None:
        """For what it is too late to refuse."""
        if flow.is_platform:
            return
        for holder in (flow.address, flow.connection), flow.address, _EVERYBODY:
            self._held[holder] += amount
            if not self._held[holder]:
                del self._held[holder]
        if amount < 0 and (waiters := self._waiters.get((flow.address, flow.connection))):
            waiters.note_progress()

    @contextmanager
    def hold(self, flow: Flow, amount: int) -> Iterator[None]:
        self.change(flow, amount)
        try:
            yield
        finally:
            self.change(flow, -amount)
