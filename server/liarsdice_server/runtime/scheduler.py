"""One queue of due times for all the games of a replica."""

import asyncio

from sortedcontainers import SortedList

from liarsdice_server.runtime.clock import Clock, Timer


class Scheduler:
    """Like asyncio.Queue, it counts a game as in progress from `next_due` until `done`."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._times: dict[str, int] = {}
        self._queue: SortedList[tuple[int, str]] = SortedList()
        self._wake = asyncio.Event()
        self._timer: Timer | None = None
        self._in_progress = 0
        self._maybe_idle = asyncio.Event()

    @property
    def next_time(self) -> int | None:
        return self._queue[0][0] if self._queue else None

    def no_later_than(self, game_id: str, when: int) -> None:
        """Keeps an earlier time: one needless check is cheaper than rescheduling at every move."""
        if when >= self._times.get(game_id, when + 1):
            return
        self.forget(game_id)
        self._times[game_id] = when
        self._queue.add((when, game_id))
        if self._queue[0][1] == game_id:
            self._wake.set()

    def forget(self, game_id: str) -> None:
        when = self._times.pop(game_id, None)
        if when is not None:
            self._queue.remove((when, game_id))
            self._maybe_idle.set()

    async def next_due(self) -> str:
        while not self._has_due():
            if self._timer:
                self._timer.cancel()
            if self._queue:
                self._timer = self._clock.call_at(self._queue[0][0], self._wake.set)
            self._wake.clear()
            await self._wake.wait()
        _, game_id = self._queue.pop(0)
        del self._times[game_id]
        self._in_progress += 1
        return game_id

    def done(self) -> None:
        self._in_progress -= 1
        self._maybe_idle.set()

    async def idle(self) -> None:
        """Waits until no game is due or in progress."""
        while self._in_progress or self._has_due():
            self._maybe_idle.clear()
            await self._maybe_idle.wait()

    def _has_due(self) -> bool:
        return bool(self._queue) and self._queue[0][0] <= self._clock.now()
