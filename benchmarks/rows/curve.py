"""The row for delay against the number of games."""

import asyncio
import os
from time import monotonic

from benchmarks.chart import Point, draw
from benchmarks.harness import REPORTS, Stage, cpu_seconds
from benchmarks.paced_games import Crowd
from benchmarks.results import Figure, percentile
from loadtests.processes import ROOT

_GAMES = (500, 1000, 2000, 3000, 4000, 5000, 6000, 8000, 10_000, 12_000)
_THINK = (2.0, 8.0)
_NEW_GAMES_A_SECOND = 200
_TARGET = 100


async def curve(stage: Stage) -> list[Figure]:
    """Four-seat games at 2 to 8 s a move, more and more, until the delay bends upwards."""
    server = stage.server()
    crowd = Crowd(stage, server, _THINK)
    pids = (server.process.pid, os.getpid())
    points, figures, games = [], [], 0
    for wanted in map(stage.sized, _GAMES):
        while games < wanted:
            crowd.add_regulars()
            games += 1
            await asyncio.sleep(1 / _NEW_GAMES_A_SECOND)
        await asyncio.sleep(stage.sized(4))
        crowd.delays()
        began, before = monotonic(), [cpu_seconds(pid) for pid in pids]
        await asyncio.sleep(stage.sized(10, least=3))
        elapsed, delays = monotonic() - began, crowd.delays()
        ours, drivers = ((cpu_seconds(p) - b) / elapsed for p, b in zip(pids, before, strict=True))
        point = Point(games, percentile(delays, 0.5), percentile(delays, 0.99))
        note = (
            f"median {point.median:.1f} ms, {len(delays) / elapsed:.0f} moves/s; "
            f"CPU: server {ours:.0%}, driver {drivers:.0%}"
        )
        figures.append(Figure(f"{games:,} games, 99% of moves", point.p99, "ms", note=note))
        if not delays:
            break
        points.append(point)
        # A passing stall lifts only the 99th percentile; the bend lifts the median too.
        if point.p99 > _TARGET and point.median > _TARGET / 4:
            break
    if points:
        # Only a full run is fit for the manual.
        chart = ROOT / "docs" / "images" if stage.size == 1 else REPORTS
        chart.mkdir(exist_ok=True)
        (chart / "latency.svg").write_text(draw(points, _TARGET))
    held = max((point.games for point in points if point.p99 <= _TARGET), default=0)
    return [
        *figures,
        Figure(f"most games with 99% within {_TARGET} ms", held, at_least=stage.sized(1000)),
        crowd.failures(),
    ]
