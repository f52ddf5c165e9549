"""The row that offers a server more games than it can serve."""

import asyncio
import os
import sys
from collections.abc import Callable
from math import inf
from time import monotonic

import psutil

from benchmarks.harness import Harness
from benchmarks.paced_games import PacedGames
from benchmarks.results import Result, percentile
from loadtests.processes import SERVE_COMMAND, ServerProcess, run_process

# A game of about 70 moves then lasts 18 s, so whole games start and end during the row.
_THINK_TIME = (0.1, 0.4)
_MOVES_PER_GAME = 70
_MAX_LATENCY_MS = 2000
_QUIET_PERIOD = 5
_RECOVERY_LIMIT = 60


async def overload(harness: Harness) -> list[Result]:
    """Offers new games at three times the server's capacity, then at a third of its capacity."""
    server = harness.run(*SERVE_COMMAND)
    _throttle(harness, server)
    capacity = await _measure_capacity(harness, server)
    games_per_second = capacity / _MOVES_PER_GAME
    traffic = PacedGames(harness, server, _THINK_TIME)

    until = monotonic() + harness.scaled(40, minimum=20)
    await _offer_games(traffic, games_per_second * 3, lambda: monotonic() > until)
    latencies, refused, admitted = traffic.latencies(), traffic.refused, traffic.admitted

    reduced_at = last_refusal = monotonic()
    refusals_seen = refused

    def recovered() -> bool:
        nonlocal last_refusal, refusals_seen
        if traffic.refused > refusals_seen:
            last_refusal, refusals_seen = monotonic(), traffic.refused
        return monotonic() > min(last_refusal + _QUIET_PERIOD, reduced_at + _RECOVERY_LIMIT)

    await _offer_games(traffic, games_per_second / 3, recovered)
    before = traffic.admitted
    until = monotonic() + _QUIET_PERIOD
    traffic.latencies()
    await _offer_games(traffic, games_per_second / 3, lambda: monotonic() > until)
    return [
        Result("capacity of the throttled server", capacity, "moves/s"),
        Result("games admitted", admitted),
        Result("games refused with SERVER_FULL", refused, at_least=1),
        Result("median move latency", percentile(latencies, 0.5), "ms"),
        Result("p99 move latency", percentile(latencies, 0.99), "ms"),
        Result("maximum move latency", max(latencies, default=inf), "ms", _MAX_LATENCY_MS),
        traffic.failures(),
        Result("last refusal, after the load dropped", last_refusal - reduced_at, "s", at_most=30),
        Result("afterwards: games admitted", traffic.admitted - before, at_least=1),
        Result("afterwards: games refused", traffic.refused - refusals_seen, at_most=0),
        Result(
            "afterwards: p99 move latency",
            percentile(traffic.latencies(), 0.99),
            "ms",
        ),
    ]


def _throttle(harness: Harness, server: ServerProcess) -> None:
    """Runs a higher-priority busy loop, which leaves the server about a third of its core.

    A call costs the driver as much CPU as the server, so only a slowed server can be overloaded.
    """
    pid = server.process.pid
    for thread in psutil.Process(pid).threads():
        os.setpriority(os.PRIO_PROCESS, thread.id, os.getpriority(os.PRIO_PROCESS, 0) + 5)
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    harness.enter_context(run_process([sys.executable, "-c", spin], harness.file("log")))


async def _measure_capacity(harness: Harness, server: ServerProcess) -> float:
    """Returns moves per second, with no think time and enough games to keep the server busy."""
    traffic = PacedGames(harness, server, (0, 0))
    for _ in range(32):
        traffic.add_game()
    await asyncio.sleep(1)
    traffic.latencies()
    await asyncio.sleep(3)
    moves = len(traffic.latencies())
    await traffic.stop()
    await asyncio.sleep(3)  # lets the server's lag measurement recover
    return max(moves, 1) / 3


async def _offer_games(
    traffic: PacedGames, games_per_second: float, done: Callable[[], bool]
) -> None:
    due = monotonic()
    while not done():
        traffic.add_game()
        due += 1 / games_per_second
        await asyncio.sleep(due - monotonic())
