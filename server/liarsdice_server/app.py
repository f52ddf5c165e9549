"""A whole server, to start and stop."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

import grpc

from liarsdice_server.auth.credentials import Credentials
from liarsdice_server.auth.jwt import JwtVerifier
from liarsdice_server.config.settings import Settings
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.gauges import Gauges
from liarsdice_server.runtime.host import Host
from liarsdice_server.service.rate_limit import RateLimit
from liarsdice_server.store.interface import Store
from liarsdice_server.store.memory import MemoryStore
from liarsdice_server.tables.policy import SECOND
from liarsdice_server.transport.addresses import CannotListen, check_free, with_port
from liarsdice_server.transport.grpc.handlers import Boundary
from liarsdice_server.transport.grpc.health import Health
from liarsdice_server.transport.grpc.queue_probe import probing
from liarsdice_server.transport.grpc.reflection import reflection_handlers
from liarsdice_server.transport.http.monitoring import Monitor

OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server would bind the same port in silence
    ("grpc.max_receive_message_length", 1 << 20),
    # Phones ping often to keep their route open, and vanish without closing it.
    ("grpc.http2.min_ping_interval_without_data_ms", 5 * SECOND),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.keepalive_time_ms", 60 * SECOND),
    ("grpc.keepalive_timeout_ms", 30 * SECOND),
    ("grpc.http2.max_pings_without_data", 0),
    # Messages are small, so probing for a wider window only costs pings.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
    # When a replica stops, all its watchers come here at once, and gRPC sheds those past 1,000.
    ("grpc.server.max_pending_requests", 10_000),
    ("grpc.server.max_pending_requests_hard_limit", 12_000),
)
# Calls get this share of the time to stop in. The rest is for closing the store, and exiting.
_SHARE_FOR_CALLS = 0.8


class App:
    def __init__(
        self, settings: Settings, store: Store | None = None, clock: Clock | None = None
    ) -> None:
        self._settings = settings
        store, clock = store or MemoryStore(), clock or Clock()
        policy = replace(settings.policy, posts_results=settings.receiver is not None)
        limits = settings.limits
        self.host = Host(
            store,
            clock,
            policy,
            limits.max_games,
            limits.max_watches,
            limits.max_lag,
            settings.receiver,
        )
        self._logins = JwtVerifier(settings.issuer, clock) if settings.issuer else None
        self._boundary = Boundary(
            self.host, Credentials(settings, self._logins), RateLimit(settings, clock)
        )
        self._health = Health(store)
        # Generic handlers only: once any method is registered, grpc.aio waits on several futures
        # for each call that it accepts.
        handlers = [self._boundary.handler(), self._health.handler(), *reflection_handlers()]
        self._grpc = grpc.aio.server(handlers=handlers, options=OPTIONS)
        self._running = AsyncExitStack()
        self.address = ""
        self.metrics_address: str | None = None

    async def start(self) -> None:
        """Raises CannotListen or CannotOpen, and then leaves nothing running."""
        settings = self._settings
        for address in filter(None, (settings.listen, settings.metrics_listen)):
            check_free(address)
        async with AsyncExitStack() as started:
            await self.host.start()
            started.push_async_callback(self.host.stop)
            if settings.metrics_listen:
                monitor = Monitor(Gauges(self.host), self._health)
                self.metrics_address = await monitor.start(settings.metrics_listen)
                started.callback(monitor.stop)
            self.address = with_port(settings.listen, self._bind())
            if self._logins:
                self._logins.start()
                started.push_async_callback(self._logins.stop)
            if settings.limits.max_lag:
                await started.enter_async_context(probing(self._grpc, self.host.load))
            await self._grpc.start()
            self._running = started.pop_all()

    async def stop(self) -> None:
        if self._health.draining:
            return
        grace, delay = self._settings.grace / SECOND, self._settings.drain_delay / SECOND
        self._health.draining = True
        async with self._running:
            await asyncio.sleep(delay)
            for_calls = (grace - delay) * _SHARE_FOR_CALLS
            deadline = asyncio.get_running_loop().time() + for_calls
            self._health.end_streams()
            self._boundary.end_streams()
            await self._grpc.stop(for_calls)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await self.host.webhooks.finish()

    def _bind(self) -> int:
        listen, tls = self._settings.listen, self._settings.tls
        try:
            if tls is None:
                return self._grpc.add_insecure_port(listen)
            credentials = grpc.ssl_server_credentials(
                [(tls.key, tls.chain)],
                tls.client_authorities,
                require_client_auth=tls.client_authorities is not None,
            )
            return self._grpc.add_secure_port(listen, credentials)
        except RuntimeError:
            cause = "gRPC refuses the address" + (" or the certificate" if tls else "")
            raise CannotListen(listen, f"{cause}; GRPC_VERBOSITY=error shows why") from None
