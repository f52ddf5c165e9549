"""One queue of due times for all the games of a replica."""

import asyncio
from collections import Counter

from sortedcontainers import SortedList

from liarsdice_server.fairness.round_robin import Group
from liarsdice_server.runtime.clock import Clock, Timer

# `recheck_all` takes this many games at a time, so that bots and calls go on meanwhile.
_RECHECK_BATCH = 50
_RECHECK_EVERY = 50
# How many due games `next_due` sorts by owner at a time.
_SORT_BATCH = 100


class Scheduler:
    """Like asyncio.Queue, it counts a game as in progress from `next_due` until `done`.

    Owners take turns, so one whose bots are always due does not delay the games of others.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._times: dict[str, int] = {}
        self._versions: dict[str, int] = {}  # of each game's last commit by this replica
        self._queue: SortedList[tuple[int, str]] = SortedList()
        self._owners: dict[str, str] = {}
        self._ready: set[str] = set()  # due, and no longer in the queue
        self._by_owner: Group[str] = Group()  # the same games
        self._wake = asyncio.Event()
        self._timer: Timer | None = None
        self._in_progress: Counter[str] = Counter()  # two workers may have the same game
        self._maybe_idle = asyncio.Event()

    @property
    def next_time(self) -> int | None:
        return self._queue[0][0] if self._queue else None

    @property
    def is_idle(self) -> bool:
        """No game is due or in progress."""
        return not (self._in_progress or self._ready or self._has_due())

    def committed(self, game_id: str, version: int, due_at: int, owner: str) -> None:
        self._versions[game_id], self._owners[game_id] = version, owner
        self.no_later_than(game_id, due_at)

    def committed_here(self, game_id: str, version: int) -> bool:
        return self._versions.get(game_id) == version

    def no_later_than(self, game_id: str, when: int) -> None:
        """Keeps an earlier time: one needless check is cheaper than rescheduling at every move."""
        if when >= self._times.get(game_id, when + 1):
            return
        self._remove(game_id)
        self._times[game_id] = when
        self._queue.add((when, game_id))
        if self._queue[0][1] == game_id:
            self._wake.set()

    def forget(self, game_id: str) -> None:
        self._versions.pop(game_id, None)
        self._owners.pop(game_id, None)
        self._remove(game_id)

    def recheck_all(self, earlier_by: int = 0) -> None:
        """Makes every game due soon, in the same order."""
        now = self._clock.now()
        self._queue = SortedList(
            (min(when - earlier_by, now + place // _RECHECK_BATCH * _RECHECK_EVERY), game_id)
            for place, (when, game_id) in enumerate(self._queue)
        )
        self._times = {game_id: when for when, game_id in self._queue}
        self.wake()

    def wake(self) -> None:
        """The clock has jumped, so the wait for the first game is wrong."""
        self._wake.set()

    async def next_due(self) -> str:
        while not (self._ready or self._has_due()):
            if self._timer:
                self._timer.cancel()
            if self._queue:
                self._timer = self._clock.call_at(self._queue[0][0], self._wake.set)
            self._wake.clear()
            await self._wake.wait()
        self._sort_due_games()
        self._ready.remove(game_id := self._by_owner.pop())
        self._in_progress[game_id] += 1
        return game_id

    def suspend(self, game_id: str) -> None:
        """The game stays in progress after `done`, and is due again at `resume`."""
        self._in_progress[game_id] += 1

    def resume(self, game_id: str) -> None:
        self.no_later_than(game_id, self._clock.now())
        self.done(game_id)

    def done(self, game_id: str) -> None:
        self._in_progress[game_id] -= 1
        if not self._in_progress[game_id]:
            del self._in_progress[game_id]
            if game_id not in self._times and game_id not in self._ready:
                self.forget(game_id)
        self._maybe_idle.set()

    async def idle(self) -> None:
        while not self.is_idle:
            self._maybe_idle.clear()
            await self._maybe_idle.wait()

    def _sort_due_games(self) -> None:
        for _ in range(_SORT_BATCH):
            if not self._has_due():
                return
            _, game_id = self._queue.pop(0)
            del self._times[game_id]
            if game_id not in self._ready:
                self._ready.add(game_id)
                self._by_owner.add([self._owners.get(game_id)], game_id)

    def _remove(self, game_id: str) -> None:
        when = self._times.pop(game_id, None)
        if when is not None:
            self._queue.remove((when, game_id))
            self._maybe_idle.set()

    def _has_due(self) -> bool:
        return bool(self._queue) and self._queue[0][0] <= self._clock.now()
