"""Holds a timeout back until the moves that arrived before it have been decided."""

import asyncio

from liarsdice_server.fairness.arrivals import Arrivals, Messages
from liarsdice_server.runtime.scheduler import Scheduler

# In seconds. Or a player could gain any amount of time by queueing calls for their own game.
_LONGEST_HOLD = 5.0
_LOOK_EVERY = 0.02

_Game = tuple[Scheduler, str]  # its id, and where it fell due


class TimeoutGate:
    def __init__(self, arrivals: Arrivals) -> None:
        self._arrivals = arrivals
        # Each maps a game to the due time that is in question.
        self._new: dict[_Game, int] = {}
        self._held: dict[_Game, int] = {}
        self._cleared: dict[_Game, int] = {}
        self._wake = asyncio.Event()

    def take_clearance(self, scheduler: Scheduler, game_id: str) -> int | None:
        """The due time at which the game may now time out, if it has been held."""
        return self._cleared.pop((scheduler, game_id), None)

    def hold(self, scheduler: Scheduler, game_id: str, due_at: int) -> None:
        """The game falls due again once it is cleared."""
        game = scheduler, game_id
        if game not in self._new and game not in self._held:
            self._new[game] = due_at
            scheduler.suspend(game_id)
            self._wake.set()

    async def run(self) -> None:
        # A run that failed has left these behind.
        self._new, self._held = self._new | self._held, {}
        if self._new:
            self._wake.set()
        async with asyncio.TaskGroup() as group:
            while await self._wake.wait():
                self._wake.clear()
                games, self._new = self._new, {}
                self._held |= games
                give_up_at = asyncio.get_running_loop().time() + _LONGEST_HOLD
                left_over = await self._arrivals.catch_up()
                group.create_task(self._clear(list(games), left_over, give_up_at))

    async def _clear(self, games: list[_Game], left_over: Messages, give_up_at: float) -> None:
        while games:
            waiting = []
            for game in games:
                scheduler, game_id = game
                in_time = asyncio.get_running_loop().time() < give_up_at
                if in_time and self._arrivals.may_move(game_id, left_over):
                    waiting.append(game)
                else:
                    self._cleared[game] = self._held.pop(game)
                    scheduler.resume(game_id)
                await asyncio.sleep(0)
            if games := waiting:
                await asyncio.sleep(_LOOK_EVERY)
