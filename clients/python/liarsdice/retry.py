"""When to try again, and how long to wait first."""

import random
from dataclasses import dataclass

from grpc import StatusCode

from liarsdice import v1 as pb
from liarsdice.errors import LiarsDiceError

# A cut connection is usually UNAVAILABLE, but proxies and stopping servers also give the last two.
_AMBIGUOUS_CODES = {
    StatusCode.UNAVAILABLE,
    StatusCode.INTERNAL,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.CANCELLED,
    StatusCode.UNKNOWN,
}


@dataclass(frozen=True, kw_only=True)
class Retry:
    """How patient a client is. Times are in seconds."""

    attempts: int = 10
    """Tries for one call. 1 turns retries off."""
    watch_attempts: int = 30
    """Tries in a row for a watch that hears nothing."""
    first_delay: float = 0.1
    max_delay: float = 5.0
    timeout: float = 10.0
    """The deadline of each try of a call."""
    heartbeat_timeout: float = 60.0
    """The silence after which a watch connects again. Heartbeats come every 25 s."""


class Backoff:
    """The failures in a row of one call or watch."""

    def __init__(self, retry: Retry, attempts: int) -> None:
        self._retry = retry
        self._attempts_left = attempts
        self._delay = retry.first_delay
        self._outcome_unknown = False

    def delay_after(self, error: LiarsDiceError) -> float:
        """Gives the wait before the next try, or raises `error` if there is to be none."""
        ambiguous = error.code in _AMBIGUOUS_CODES
        self._outcome_unknown |= ambiguous
        self._attempts_left -= 1
        if self._attempts_left < 1 or not (
            ambiguous or error.reason == pb.ERROR_REASON_RATE_LIMITED
        ):
            error.outcome_unknown = self._outcome_unknown
            raise error
        delay = min(self._delay, self._retry.max_delay)
        self._delay = delay * 2
        # The jitter keeps the clients of a stopped replica from all coming back at once.
        return (error.retry_after or 0) + random.uniform(delay / 2, delay)
