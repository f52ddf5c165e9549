"""How fast one guest address or one login may make games and try codes."""

from collections import OrderedDict

from liarsdice_server.config.settings import Settings
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.service.client_address import origin
from liarsdice_server.tables.permissions import Caller, Login, Platform
from liarsdice_server.tables.policy import SECOND
from liarsdice_server.transport.grpc.status import Context

BURST = 200
REMEMBERED = 100_000


class RateLimit:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._rate = settings.guest_rate if settings.is_exposed else 0
        self._trusted_proxies = settings.trusted_proxies
        self._clock = clock
        # Calls left, and when that was. Those heard from longest ago come first.
        self._allowances: OrderedDict[str | bytes, tuple[float, int]] = OrderedDict()

    def spend(self, caller: Caller, context: Context) -> None:
        """Raises RATE_LIMITED."""
        if not self._rate or isinstance(caller, Platform):
            return
        spender = caller.player_id if isinstance(caller, Login) else self._network_of(context)
        now = self._clock.now()
        left, then = self._allowances.pop(spender, (BURST, now))
        left = min(BURST, left + max(now - then, 0) * self._rate / SECOND)
        self._allowances[spender] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > REMEMBERED:
            self._allowances.popitem(last=False)
        if left < 1:
            raise Refusal(
                Reason.RATE_LIMITED,
                "too many games created or joined, or codes tried; wait a moment",
                retry_after=(1 - left) / self._rate,
            )

    def _network_of(self, context: Context) -> bytes:
        """All of an IPv4 address, or the /64 that one IPv6 subscriber holds."""
        address = origin(context, self._trusted_proxies)
        return address.packed[:8] if address else b""
