"""The processes and connections of one row, all ended together."""

import json
import signal
import sys
import time
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path

import grpc
import psutil

from loadtests.connections import OPTIONS, Line
from loadtests.processes import PROGRAM, ROOT, SERVE, Running, await_line, serving
from loadtests.stats import Ledger

REPORTS = ROOT / "build" / "bench"
PATIENCE = 60
MB = 1e6


class Stage(AsyncExitStack):
    def __init__(self, row: str, size: float, baseline: Path | None = None) -> None:
        super().__init__()
        self.size = size
        self.baseline = baseline
        self._row = row
        self._files = count(1)

    def sized(self, full: int, least: int = 1) -> int:
        return max(round(full * self.size), least)

    def file(self, suffix: str) -> Path:
        REPORTS.mkdir(parents=True, exist_ok=True)
        return REPORTS / f"{self._row}-{next(self._files)}.{suffix}"

    def server(self, *flags: str, program: Path = PROGRAM) -> Running:
        """It sheds nothing, so that a row may work it as hard as it likes."""
        return self.run(str(program), *SERVE, "--max-lag", "0", *flags)

    def timed_server(self, *flags: str) -> Running:
        """The same, for `read_stopwatch`."""
        return self.module("benchmarks.loop_monitor", *SERVE, "--max-lag", "0", *flags)

    def module(self, name: str, *arguments: str) -> Running:
        return self.run(sys.executable, "-m", name, *arguments)

    def run(self, *command: str) -> Running:
        return self.enter_context(serving(command, self.file("log")))

    def line(self, server: Running, kind: type[Line] = Line, ledger: Ledger | None = None) -> Line:
        """A connection of its own."""
        line = kind(grpc.aio.insecure_channel(server.address, OPTIONS), ledger or Ledger())
        self.push_async_callback(line.close)
        return line


def cpu_seconds(pid: int) -> float:
    """Of all the process's threads. /proc counts in steps of 10 ms, too coarse for a slice."""
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) gives on Linux


def read_stopwatch(server: Running) -> dict[str, float]:
    server.process.send_signal(signal.SIGUSR1)
    pauses: dict[str, float] = json.loads(await_line(server.process, server.log, '"pauses"'))
    return pauses


def resident_bytes(server: Running) -> int:
    return psutil.Process(server.process.pid).memory_info().rss
