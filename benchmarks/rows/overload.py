"""The row for a server that is offered more than it can serve."""

import asyncio
import os
import sys
from collections.abc import Callable
from math import inf
from time import monotonic

import psutil

from benchmarks.harness import Stage
from benchmarks.paced_games import Crowd
from benchmarks.results import Figure, percentile
from loadtests.processes import LIARSDICE, Running, started

# A game of about 70 moves then lasts 18 s, so the row sees whole games come and go.
_THINK = (0.1, 0.4)
_MOVES_A_GAME = 70
_STALL = 2000
_CALM_FOR = 5
_RECOVERY_LIMIT = 60


async def overload(stage: Stage) -> list[Figure]:
    """New games arrive three times as fast as they can be served, and then at a third of that."""
    server = stage.run(*LIARSDICE)
    _hobble(stage, server)
    capacity = await _moves_a_second(stage, server)
    games_a_second = capacity / _MOVES_A_GAME
    crowd = Crowd(stage, server, _THINK)

    until = monotonic() + stage.sized(40, least=20)
    await _arrive(crowd, games_a_second * 3, lambda: monotonic() > until)
    delays, refused, admitted = crowd.delays(), crowd.refused, crowd.admitted

    eased_at = last_refusal = monotonic()
    seen = refused

    def calm() -> bool:
        nonlocal last_refusal, seen
        if crowd.refused > seen:
            last_refusal, seen = monotonic(), crowd.refused
        return monotonic() > min(last_refusal + _CALM_FOR, eased_at + _RECOVERY_LIMIT)

    await _arrive(crowd, games_a_second / 3, calm)
    before = crowd.admitted
    until = monotonic() + _CALM_FOR
    crowd.delays()
    await _arrive(crowd, games_a_second / 3, lambda: monotonic() > until)
    return [
        Figure("what the hobbled server can serve", capacity, "moves/s"),
        Figure("games admitted", admitted),
        Figure("games refused with SERVER_FULL", refused, at_least=1),
        Figure("a move seen by every seat, median", percentile(delays, 0.5), "ms"),
        Figure("a move seen by every seat, 99%", percentile(delays, 0.99), "ms"),
        Figure("a move seen by every seat, slowest", max(delays, default=inf), "ms", _STALL),
        crowd.failures(),
        Figure("last refusal, after the load eased", last_refusal - eased_at, "s", at_most=30),
        Figure("afterwards: games admitted", crowd.admitted - before, at_least=1),
        Figure("afterwards: games refused", crowd.refused - seen, at_most=0),
        Figure(
            "afterwards: a move seen by every seat, 99%", percentile(crowd.delays(), 0.99), "ms"
        ),
    ]


def _hobble(stage: Stage, server: Running) -> None:
    """A call costs the driver as much as the server, so only a slowed server can be overloaded.

    A busy loop at a higher priority leaves it about a third of its core.
    """
    pid = server.process.pid
    for thread in psutil.Process(pid).threads():
        os.setpriority(os.PRIO_PROCESS, thread.id, os.getpriority(os.PRIO_PROCESS, 0) + 5)
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    stage.enter_context(started([sys.executable, "-c", spin], stage.file("log")))


async def _moves_a_second(stage: Stage, server: Running) -> float:
    """With enough games to keep the server busy, and no time to think."""
    crowd = Crowd(stage, server, (0, 0))
    for _ in range(32):
        crowd.add_game()
    await asyncio.sleep(1)
    crowd.delays()
    await asyncio.sleep(3)
    moves = len(crowd.delays())
    await crowd.leave()
    await asyncio.sleep(3)  # for the server to forget it
    return max(moves, 1) / 3


async def _arrive(crowd: Crowd, games_a_second: float, done: Callable[[], bool]) -> None:
    due = monotonic()
    while not done():
        crowd.add_game()
        due += 1 / games_a_second
        await asyncio.sleep(due - monotonic())
