"""The row in which ordinary players share a server with one abuser."""

import asyncio
import json
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from secrets import token_hex

from benchmarks.harness import MB, Harness
from benchmarks.neighbour.caller import Ports
from benchmarks.neighbour.cases import CASES, Case
from benchmarks.neighbour.memory_cap import MemoryCap
from benchmarks.neighbour.neighbours import TURN_LIMIT, Neighbours, Setup
from benchmarks.results import Result, percentile
from loadtests.processes import (
    HTTP_FLAGS,
    PROGRAM,
    SERVE_ARGUMENTS,
    ServerProcess,
    run_process,
    wait_for_log_line,
)

_MEMORY_CAP_MB = 512
_MAX_P99_MS = 250
_FLOOD_SECONDS = 10
_WARM_UP_SECONDS = 1
# A healthy server gets about three times as many.
_MIN_MOVES_PER_SECOND = 20


async def neighbour(
    harness: Harness, names: Sequence[str] = tuple(CASES), shared: bool = False
) -> list[Result]:
    """Ordinary players beside one abuser, on a fresh server for each kind of abuse."""
    results = []
    for name in names:
        async with Harness(f"neighbour-{name}", harness.size, harness.baseline) as own:
            results += await _run_case(own, name, shared)
    return results


async def _run_case(harness: Harness, name: str, shared: bool) -> list[Result]:
    case = CASES[name]
    seconds = harness.scaled(_FLOOD_SECONDS, case.min_seconds)
    api_key, jwt_secret = token_hex(), token_hex() if case.closed else ""
    server = _start_server(harness, case, api_key, jwt_secret)
    log, lifetime = harness.file("log"), str(seconds + 10 * TURN_LIMIT)
    command = [sys.executable, "-m", "benchmarks.neighbour", name]
    command += [server.address, server.http_address, lifetime]
    abuser = harness.enter_context(run_process(command, log, on_server_core=False))
    wait_for_log_line(abuser, log, '"prepared"')

    ports = Ports(server.address, server.http_address)
    neighbours = Neighbours(Setup(ports, api_key, jwt_secret, shared))
    cap = MemoryCap(server.process, _MEMORY_CAP_MB * MB)
    tasks = [
        asyncio.create_task(_play_through_flood(neighbours, abuser, seconds)),
        asyncio.create_task(cap.enforce()),
    ]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    if server.process.poll() is not None:
        neighbours.failures["the server stopped"] += 1
    results = _judge(neighbours, seconds)
    abuser.send_signal(signal.SIGUSR1)
    tally = json.loads(wait_for_log_line(abuser, log, '"tally"'))
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    for task in done:
        task.result()

    did = "; ".join(filter(None, [_listing(tally["counts"]), _listing(tally["refusals"])]))
    results += [
        Result("peak memory", cap.peak_bytes / MB, "MB", _MEMORY_CAP_MB),
        Result(
            "gaps in the abuse",
            len(tally["problems"]),
            at_most=0,
            note="; ".join([*tally["problems"], did]),
        ),
    ]
    return [replace(result, name=f"{name}: {result.name}") for result in results]


def _start_server(harness: Harness, case: Case, api_key: str, jwt_secret: str) -> ServerProcess:
    return harness.run(
        *("env", f"LIARSDICE_API_KEY={api_key}", f"LIARSDICE_JWT_SECRET={jwt_secret}"),
        *(str(harness.baseline or PROGRAM), *SERVE_ARGUMENTS, *HTTP_FLAGS),
        *("--trusted-proxy", "127.0.0.1", "--quick-match-turn-limit", f"{TURN_LIMIT}s"),
        *(() if case.closed else ("--allow-guests",)),
        *case.flags,
    )


async def _play_through_flood(
    neighbours: Neighbours, abuser: subprocess.Popen[bytes], seconds: float
) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(neighbours.run())
        await asyncio.sleep(_WARM_UP_SECONDS)
        neighbours.moves.clear()
        neighbours.other_calls()
        abuser.send_signal(signal.SIGUSR1)
        await asyncio.sleep(seconds)
        neighbours.stop()


def _judge(neighbours: Neighbours, seconds: float) -> list[Result]:
    moves, others = neighbours.moves, neighbours.other_calls()
    spread = f"median {percentile(moves, 0.5):,.0f}, maximum {max(moves, default=inf):,.0f}"
    calls = f"and {len(others)} other calls, of which 99% took {percentile(others, 0.99):,.0f} ms"
    problems = neighbours.failures + Counter({"timed out": neighbours.timeouts})
    return [
        Result("p99 move latency", percentile(moves, 0.99), "ms", _MAX_P99_MS, note=spread),
        Result("moves", len(moves), at_least=_MIN_MOVES_PER_SECOND * seconds, note=calls),
        Result("refusals and timeouts", problems.total(), at_most=0, note=_listing(problems)),
    ]


def _listing(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())
