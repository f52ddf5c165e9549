"""A token bucket for each guest address and each JWT subject."""

from collections import OrderedDict

from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.service.call import Call
from liarsdice_server.service.client_address import Networks, caller_key
from liarsdice_server.tables.permissions import Caller
from liarsdice_server.tables.policy import SECOND

BURST = 200
MAX_BUCKETS = 100_000


class RateLimit:
    def __init__(self, rate: float, trusted_proxies: Networks, clock: Clock) -> None:
        """`rate` is calls per second, or 0 for no limit."""
        self._rate = rate
        self._trusted_proxies = trusted_proxies
        self._clock = clock
        # The calls left, and when that was computed. The least recently used comes first.
        self._buckets: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def spend(self, caller: Caller, call: Call) -> str:
        """Returns the caller's key, or raises RATE_LIMITED."""
        key = caller_key(caller, call, self._trusted_proxies)
        if not (self._rate and key):
            return key
        now = self._clock.now()
        left, then = self._buckets.pop(key, (BURST, now))
        left = min(BURST, left + max(now - then, 0) * self._rate / SECOND)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > MAX_BUCKETS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise Refusal(
                Cause.RATE_LIMITED,
                "too many attempts to create or join a game; wait a moment",
                retry_after=(1 - left) / self._rate,
            )
        return key
