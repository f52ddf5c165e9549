"""Brings copies up to date in the background, however often they are found to be stale."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from liarsdice_server.refusal import Refusal

log = structlog.get_logger()


class Refresher:
    """A game has one refresh at a time, and another follows if it was asked for meanwhile."""

    def __init__(self, refresh: Callable[[str], Awaitable[object]]) -> None:
        self._refresh = refresh
        self._stale: set[str] = set()
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def __contains__(self, game_id: str) -> bool:
        return game_id in self._tasks

    def soon(self, game_id: str) -> None:
        self._stale.add(game_id)
        if game_id not in self._tasks:
            self._tasks[game_id] = asyncio.create_task(self._while_stale(game_id))

    async def wait(self, game_id: str) -> None:
        if task := self._tasks.get(game_id):
            await asyncio.wait([task])

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks.values())

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _while_stale(self, game_id: str) -> None:
        try:
            while game_id in self._stale:
                self._stale.remove(game_id)
                await self._refresh(game_id)
        except Refusal as refusal:
            # It is asked for again when the store is back, or the copy is next needed.
            log.debug("could not refresh", game_id=game_id, reason=refusal.reason)
        finally:
            self._stale.discard(game_id)
            del self._tasks[game_id]
