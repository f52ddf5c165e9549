"""Lets a server stand in its own queue of calls.

grpc.aio accepts one call every few turns of the event loop, and the rest wait inside gRPC, unseen:
calls can be seconds late while the loop is on time. A call of our own waits just as they do.
"""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from tempfile import TemporaryDirectory

import grpc
import structlog

from liarsdice_server.runtime.lag import Load

# Writable even in a container whose root is not.
_IN_MEMORY = "/dev/shm"
# No handler has it, so it is counted nowhere, and gRPC answers as soon as it is accepted.
_METHOD = "/liarsdice.QueueProbe/Wait"

log = structlog.get_logger()


@asynccontextmanager
async def probing(server: grpc.aio.Server, load: Load) -> AsyncIterator[None]:
    """Enter before the server starts.

    The public port may demand a client certificate, so this uses a socket in a folder that only
    our own user can open.
    """
    async with AsyncExitStack() as stack:
        try:
            parent = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
            folder = stack.enter_context(TemporaryDirectory(prefix="liarsdice-", dir=parent))
            address = f"unix:{folder}/probe"
            server.add_insecure_port(address)
        except (OSError, RuntimeError) as error:
            log.warning("overload will be noticed late: no temporary socket", cause=str(error))
        else:
            channel = await stack.enter_async_context(grpc.aio.insecure_channel(address))
            call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(_METHOD)

            async def wait_in_line() -> None:
                with suppress(grpc.aio.AioRpcError):
                    await call(b"")

            load.wait_in_line = wait_in_line
        try:
            yield
        finally:
            load.wait_in_line = None
