"""One queue of due times for all the games of a replica."""

import asyncio

from sortedcontainers import SortedList

from liarsdice_server.runtime.clock import Clock, Timer


class Scheduler:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._times: dict[str, int] = {}
        self._queue: SortedList[tuple[int, str]] = SortedList()
        self._stirred = asyncio.Event()
        self._timer: Timer | None = None

    @property
    def has_due(self) -> bool:
        return bool(self._queue) and self._queue[0][0] <= self._clock.now()

    def no_later_than(self, game_id: str, when: int) -> None:
        """An earlier time stands: one needless look is cheaper than moving it at every move."""
        if when >= self._times.get(game_id, when + 1):
            return
        self.forget(game_id)
        self._times[game_id] = when
        self._queue.add((when, game_id))
        if self._queue[0][1] == game_id:
            self._stirred.set()

    def forget(self, game_id: str) -> None:
        when = self._times.pop(game_id, None)
        if when is not None:
            self._queue.remove((when, game_id))

    async def next_due(self) -> str:
        while not self.has_due:
            if self._timer:
                self._timer.cancel()
            if self._queue:
                self._timer = self._clock.call_at(self._queue[0][0], self._stirred.set)
            self._stirred.clear()
            await self._stirred.wait()
        _, game_id = self._queue.pop(0)
        del self._times[game_id]
        return game_id
