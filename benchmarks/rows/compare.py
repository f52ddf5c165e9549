"""The row that compares this server with another installation, such as the last release."""

from collections.abc import Callable
from functools import partial

from benchmarks import driver
from benchmarks.driver import Driver
from benchmarks.harness import Stage
from benchmarks.results import Figure, middle, ratio
from benchmarks.rows.valkey import start_valkey, store_flags
from loadtests.connections import Line, MultiplexLine
from loadtests.processes import PROGRAM, Running

_MAX_RATIO = 1.05
_DriverFactory = Callable[[Stage, Running], Driver]


async def compare(stage: Stage) -> list[Figure]:
    """Server CPU a move on every gRPC path, against the server given with --baseline."""
    unary = partial(driver.per_seat, kind=Line)
    return [
        *await _compare(stage, "unary", unary),
        *await _compare(stage, "multiplex", partial(driver.per_seat, kind=MultiplexLine)),
        *await _compare(stage, "gateway", driver.gateway),
        *await _compare(stage, "valkey", unary, on_valkey=True),
        *await _compare(stage, "unwatched", partial(unary, watched=False)),
    ]


async def _compare(
    parent: Stage, path: str, make_driver: _DriverFactory, on_valkey: bool = False
) -> list[Figure]:
    assert parent.baseline
    async with Stage(f"compare-{path}", parent.size) as stage:
        drivers = []
        for program in (PROGRAM, parent.baseline):
            # Each server gets its own Valkey, because their stored formats may differ.
            flags = store_flags(start_valkey(stage)[0]) if on_valkey else ()
            drivers.append(make_driver(stage, stage.server(*flags, program=program)))
        ours, base = await driver.in_turns(stage, *drivers)
    return [
        middle(f"{path}: this server's CPU a move", ours, "µs"),
        middle(f"{path}: the baseline's CPU a move", base, "µs"),
        ratio(f"{path}: this server against the baseline", ours, base, _MAX_RATIO),
    ]
