"""Background tasks that must last as long as the server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import structlog

from liarsdice_server.observability.occasional import Occasional

_RESTART_AFTER = 1.0  # seconds

Work = Callable[[], Awaitable[None]]

log = structlog.get_logger()


@asynccontextmanager
async def in_background(name: str, work: Work) -> AsyncIterator[None]:
    """Runs `work` until the context ends. If it raises, that is logged and it starts again."""

    async def keep_running() -> None:
        report = Occasional()
        while True:
            try:
                return await work()
            except Exception:
                if report.is_due():
                    log.exception("a background task failed, and will restart", task=name)
            await asyncio.sleep(_RESTART_AFTER)

    task = asyncio.create_task(keep_running())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
