"""A valkey-glide client, configured for this store."""

from collections.abc import Callable, Sequence
from typing import Any

import glide

from liarsdice_server.store.location import Location

# By default glide fails calls beyond 1,000. Calls that the server has accepted should queue.
_MAX_IN_FLIGHT = 1_000_000
# The delay doubles from 50 ms to 400 ms, so that play resumes soon after an outage.
_BACKOFF = glide.BackoffStrategy(num_of_retries=4, factor=25, exponent_base=2)
_RESUBSCRIBE_MS = 500

Command = Sequence[str]
MessageHandler = Callable[[glide.PubSubMsg, Any], None]


class Client:
    """One connection to a server, or one to each node of a cluster. Raises GlideError."""

    glide: glide.GlideClient | glide.GlideClusterClient

    def __init__(
        self, location: Location, ca_certs: bytes | None, on_message: MessageHandler | None = None
    ) -> None:
        self.location = location
        self._ca_certs = ca_certs
        self._on_message = on_message

    async def __aenter__(self) -> "Client":
        # Its log is not ours in form, and the health check reports all that matters.
        glide.Logger.set_logger_config(glide.LogLevel.OFF)
        await self._create()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.glide.close()

    async def reconnect(self) -> None:
        """Replaces the glide client, which never drops a silent connection or a demoted primary.

        Does nothing on a cluster: glide follows the topology, and a new client knows only one node.
        """
        if not self.location.cluster:
            await self.glide.close()
            await self._create()

    async def batch(self, commands: Sequence[Command]) -> Any:
        """Runs commands for any slots in one round trip, and returns their replies."""
        if isinstance(self.glide, glide.GlideClusterClient):
            cluster_pipeline = glide.ClusterBatch(is_atomic=False)
            for command in commands:
                cluster_pipeline.custom_command(list(command))
            return await self.glide.exec(cluster_pipeline, raise_on_error=True)
        pipeline = glide.Batch(is_atomic=False)
        for command in commands:
            pipeline.custom_command(list(command))
        return await self.glide.exec(pipeline, raise_on_error=True)

    async def connections(self) -> dict[str, int]:
        """Maps an id for each connection to the number of channels that it subscribes to.

        glide reconnects silently, so a new id is the only sign of a short outage.
        """
        replies: Any
        if isinstance(self.glide, glide.GlideClusterClient):
            replies = await self.glide.custom_command(["CLIENT", "INFO"], glide.AllPrimaries())
        else:
            replies = await self.glide.custom_command(["CLIENT", "INFO"])
        found = {}
        for reply in replies.values() if isinstance(replies, dict) else [replies]:
            info = dict(field.partition("=")[::2] for field in reply.decode().split())
            name = f"{info['id']} {info['addr']} {info['laddr']}"
            found[name] = int(info["sub"]) + int(info["ssub"])
        return found

    async def subscribe(self, channels: set[str]) -> None:
        timeout = round(self.location.timeout * 1000)
        if isinstance(self.glide, glide.GlideClusterClient):
            await self.glide.ssubscribe(channels, timeout)
        else:
            await self.glide.subscribe(channels, timeout)

    async def _create(self) -> None:
        location, on_message = self.location, self._on_message
        timeout = round(location.timeout * 1000)
        settings: dict[str, Any] = {
            "addresses": [glide.NodeAddress(location.host, location.port)],
            "use_tls": location.tls,
            "request_timeout": timeout,
            "inflight_requests_limit": _MAX_IN_FLIGHT,
            "reconnect_strategy": _BACKOFF,
            "client_name": "liarsdice-notices" if on_message else "liarsdice",
            "lazy_connect": True,  # otherwise it blocks the event loop while it connects
        }
        if location.password:
            settings["credentials"] = glide.ServerCredentials(
                location.password, location.username or None
            )
        advanced: dict[str, Any] = {
            "connection_timeout": timeout,
            "pubsub_reconciliation_interval": _RESUBSCRIBE_MS,
            "tls_config": glide.TlsAdvancedConfiguration(root_pem_cacerts=self._ca_certs),
        }
        if location.cluster:
            many = glide.GlideClusterClientConfiguration
            for_cluster = many(
                **settings,
                pubsub_subscriptions=many.PubSubSubscriptions({}, on_message, None)
                if on_message
                else None,
                recovery_requests_queue_size=_MAX_IN_FLIGHT,
                advanced_config=glide.AdvancedGlideClusterClientConfiguration(**advanced),
            )
            self.glide = await glide.GlideClusterClient.create(for_cluster)
        else:
            one = glide.GlideClientConfiguration
            for_server = one(
                **settings,
                pubsub_subscriptions=one.PubSubSubscriptions({}, on_message, None)
                if on_message
                else None,
                advanced_config=glide.AdvancedGlideClientConfiguration(**advanced),
            )
            self.glide = await glide.GlideClient.create(for_server)
