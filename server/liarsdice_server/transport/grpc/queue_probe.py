"""Measures the delay of gRPC's accept queues.

grpc.aio accepts one call every few turns of the event loop, and the rest wait inside gRPC. So calls
can be seconds late while the loop is on time. A call from the server to itself waits just as long.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import grpc
import structlog

from liarsdice_server.fairness.intake import Probe
from liarsdice_server.service.registry import SERVICE
from liarsdice_server.transport.private_folder import private_folder

# gRPC has a queue for each registered method, and one for all the others. So a burst of other calls
# does not delay a move. Only these are registered, since each makes every accept a little dearer.
OWN_QUEUES = ("SubmitBid", "CallLiar", "CallSpotOn")
# It has no handler, so no metric counts it, and gRPC answers as soon as it is accepted.
PROBE_METHOD = "/liarsdice.QueueProbe/Wait"

log = structlog.get_logger()


def is_probe(peer: str) -> bool:
    return peer.startswith("unix:")


@asynccontextmanager
async def queue_probe(
    server: grpc.aio.Server, accepted: Counter[str]
) -> AsyncIterator[Probe | None]:
    """Enter this before the server starts. `accepted` counts its calls by method.

    The public port may require a client certificate, so the probe uses a Unix socket in a folder
    that only this user can open.
    """
    async with AsyncExitStack() as stack:
        try:
            folder = stack.enter_context(private_folder())
            address = f"unix:{folder}/probe"
            server.add_insecure_port(address)
        except (OSError, RuntimeError) as error:
            log.warning("overload will be noticed late: no temporary socket", cause=str(error))
            yield None
            return
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(address))

        async def call(path: str) -> None:
            method: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(path)
            with suppress(grpc.aio.AioRpcError):
                await method(b"")

        async def probe() -> None:
            before = accepted.copy()
            await call(PROBE_METHOD)
            # A queue that gave up no call meanwhile is empty.
            busy = [name for name in OWN_QUEUES if accepted[name] != before[name]]
            await asyncio.gather(*(call(f"/{SERVICE}/{name}") for name in busy))

        yield probe
