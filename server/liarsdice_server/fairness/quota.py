"""Limits how much of something each connection and each caller holds. The platform has no limit."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from liarsdice_server.fairness.flow import Flow
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Cause, Refusal

_MEBIBYTE = 1 << 20
_EVERYBODY = None
_RETRY_AFTER = 1.0

# A smaller buffer is not counted. The limits on watches, streams and waiting calls cover those.
LARGE_BUFFER = 8 << 10


class Shares(Frozen, frozen=True, kw_only=True):
    guaranteed: int  # to each connection, whatever others hold
    connection: int
    caller: int
    total: int


BUFFERED_BYTES = Shares(
    guaranteed=64 << 10, connection=16 * _MEBIBYTE, caller=48 * _MEBIBYTE, total=192 * _MEBIBYTE
)
WAITING_CALLS = Shares(guaranteed=100, connection=10_000, caller=12_000, total=24_000)


def too_much_buffered() -> Refusal:
    message = "too much of your data is in progress; read what was sent, and send less at once"
    return Refusal(Cause.TOO_MUCH_BUFFERED, message, retry_after=_RETRY_AFTER)


def too_many_calls() -> Refusal:
    message = "too many of your calls are waiting; send fewer at once"
    return Refusal(Cause.TOO_MANY_CALLS, message, retry_after=_RETRY_AFTER)


class Quota:
    def __init__(self, shares: Shares, refusal: Callable[[], Refusal]) -> None:
        self._shares = shares
        self._refusal = refusal
        self._held: Counter[Hashable] = Counter()

    def allows(self, flow: Flow, amount: int) -> bool:
        shares, held = self._shares, self._held
        on_connection = held[flow.address, flow.connection] + amount
        return (
            flow.is_platform
            or on_connection <= shares.guaranteed
            or (
                on_connection <= shares.connection
                and held[flow.address] + amount <= shares.caller
                and held[_EVERYBODY] + amount <= shares.total
            )
        )

    def change(self, flow: Flow, amount: int) -> None:
        """Takes a positive amount, or raises RATE_LIMITED. A negative one gives it back."""
        if amount > 0 and not self.allows(flow, amount):
            raise self._refusal()
        self.add(flow, amount)

    def check(self, flow: Flow, margin: int) -> None:
        """Raises RATE_LIMITED if the connection is past its guarantee, and near a limit."""
        if not self._held or self._held[flow.address, flow.connection] <= self._shares.guaranteed:
            return
        if not self.allows(flow, margin):
            raise self._refusal()

    def add(self, flow: Flow, amount: int) -> None:
        """For what it is too late to refuse."""
        if flow.is_platform:
            return
        for holder in (flow.address, flow.connection), flow.address, _EVERYBODY:
            self._held[holder] += amount
            if not self._held[holder]:
                del self._held[holder]

    @contextmanager
    def hold(self, flow: Flow, amount: int) -> Iterator[None]:
        self.change(flow, amount)
        try:
            yield
        finally:
            self.change(flow, -amount)
