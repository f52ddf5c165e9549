"""Games played at a person's pace, one after another, for rows about delay."""

import asyncio
from collections.abc import Coroutine
from contextlib import closing
from itertools import cycle
from random import uniform

from benchmarks import driver
from benchmarks.harness import Stage
from benchmarks.results import Figure
from liarsdice import v1 as pb
from loadtests.connections import CallFailed
from loadtests.processes import Running
from loadtests.stats import SEEN, Fault, Ledger

_CONNECTIONS = 8


class Crowd:
    """It uses unary calls and WatchGame streams, on a few shared connections."""

    def __init__(self, stage: Stage, server: Running, think: tuple[float, float]) -> None:
        self.admitted = self.refused = 0
        self._faults: list[str] = []
        self._think = think
        self._ledger = Ledger()
        lines = [stage.line(server, ledger=self._ledger) for _ in range(_CONNECTIONS)]
        self._lines = cycle(lines)
        self._tasks: set[asyncio.Task[None]] = set()
        stage.push_async_callback(self.leave)

    def add_game(self) -> None:
        self._start(self._new_game())

    def add_regulars(self) -> None:
        """Four who start another game whenever theirs ends."""
        self._start(self._game_after_game())

    def take_over(self, created: pb.CreateGameResponse) -> None:
        self._start(self._play(created))

    def delays(self) -> list[float]:
        """Milliseconds until every seat had seen each move, since this was last asked."""
        return [entry.milliseconds for entry in self._ledger.collect() if entry.name == SEEN]

    def failures(self) -> Figure:
        return Figure("failed games", len(self._faults), at_most=0, note="; ".join({*self._faults}))

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def leave(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _game_after_game(self) -> None:
        while not self._faults:
            await self._new_game()

    async def _new_game(self) -> None:
        try:
            created = await driver.create(next(self._lines))
        except CallFailed as failure:
            if failure.reason == "SERVER_FULL":
                self.refused += 1
            else:
                self._faults.append(str(failure))
        else:
            self.admitted += 1
            await self._play(created)

    async def _play(self, created: pb.CreateGameResponse) -> None:
        try:
            with closing(await driver.sit_down(created, [next(self._lines)] * 4)) as table:
                # Somewhere in mid-thought, so that games started together do not move together.
                await asyncio.sleep(uniform(0, self._think[1]))
                while not table.over:
                    await table.move()
                    await asyncio.sleep(uniform(*self._think))
        except Fault as fault:
            self._faults.append(str(fault))
