"""The row that measures latency against the number of games."""

import asyncio
import os
from time import monotonic

from benchmarks.chart import Point, draw
from benchmarks.harness import REPORTS, Harness, cpu_seconds
from benchmarks.paced_games import PacedGames
from benchmarks.results import Result, percentile
from loadtests.processes import ROOT

_GAMES = (500, 1000, 2000, 3000, 4000, 5000, 6000, 8000, 10_000, 12_000)
_THINK_TIME = (2.0, 8.0)
_NEW_GAMES_PER_SECOND = 200
_TARGET_MS = 100


async def curve(harness: Harness) -> list[Result]:
    """Adds four-seat games at 2 to 8 s per move, until latency rises sharply."""
    server = harness.server()
    traffic = PacedGames(harness, server, _THINK_TIME)
    pids = (server.process.pid, os.getpid())
    points, results, games = [], [], 0
    for wanted in map(harness.scaled, _GAMES):
        while games < wanted:
            traffic.add_repeating_game()
            games += 1
            await asyncio.sleep(1 / _NEW_GAMES_PER_SECOND)
        await asyncio.sleep(harness.scaled(4))
        traffic.latencies()
        began, before = monotonic(), [cpu_seconds(pid) for pid in pids]
        await asyncio.sleep(harness.scaled(10, minimum=3))
        elapsed, latencies = monotonic() - began, traffic.latencies()
        used = [cpu_seconds(pid) - start for pid, start in zip(pids, before, strict=True)]
        point = Point(games, percentile(latencies, 0.5), percentile(latencies, 0.99))
        note = (
            f"median {point.median:.1f} ms, {len(latencies) / elapsed:.0f} moves/s; "
            f"CPU: server {used[0] / elapsed:.0%}, driver {used[1] / elapsed:.0%}"
        )
        results.append(Result(f"{games:,} games, p99 latency", point.p99, "ms", note=note))
        if not latencies:
            break
        points.append(point)
        # A brief stall raises only the 99th percentile. Saturation raises the median too.
        if point.p99 > _TARGET_MS and point.median > _TARGET_MS / 4:
            break
    if points:
        # Only a full run may replace the manual's chart.
        chart = ROOT / "docs" / "images" if harness.size == 1 else REPORTS
        chart.mkdir(exist_ok=True)
        (chart / "latency.svg").write_text(draw(points, _TARGET_MS))
    most_games = max((point.games for point in points if point.p99 <= _TARGET_MS), default=0)
    return [
        *results,
        Result(
            f"most games with p99 within {_TARGET_MS} ms", most_games, at_least=harness.scaled(1000)
        ),
        traffic.failures(),
    ]
