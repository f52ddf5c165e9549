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

from loadtests.connections import OPTIONS, Connection
from loadtests.processes import (
    PROGRAM,
    ROOT,
    SERVE_ARGUMENTS,
    ServerProcess,
    serving,
    wait_for_log_line,
)
from loadtests.stats import Stats

REPORTS = ROOT / "build" / "bench"
STALL_TIMEOUT = 60
MB = 1e6


class Harness(AsyncExitStack):
    def __init__(self, row: str, size: float, baseline: Path | None = None) -> None:
        super().__init__()
        self.size = size
        self.baseline = baseline
        self._row = row
        self._files = count(1)

    def scaled(self, full: int, minimum: int = 1) -> int:
        return max(round(full * self.size), minimum)

    def file(self, suffix: str) -> Path:
        REPORTS.mkdir(parents=True, exist_ok=True)
        return REPORTS / f"{self._row}-{next(self._files)}.{suffix}"

    def server(self, *flags: str, program: Path = PROGRAM) -> ServerProcess:
        """It sheds nothing, so that a row may work it as hard as it likes."""
        return self.run(str(program), *SERVE_ARGUMENTS, "--max-lag", "0", *flags)

    def monitored_server(self, *flags: str) -> ServerProcess:
        """The same, for `read_stopwatch`."""
        return self.module("benchmarks.loop_monitor", *SERVE_ARGUMENTS, "--max-lag", "0", *flags)

    def module(self, name: str, *arguments: str) -> ServerProcess:
        return self.run(sys.executable, "-m", name, *arguments)

    def run(self, *command: str) -> ServerProcess:
        return self.enter_context(serving(command, self.file("log")))

    def connect(
        self, server: ServerProcess, kind: type[Connection] = Connection, stats: Stats | None = None
    ) -> Connection:
        """A connection of its own."""
        connection = kind(grpc.aio.insecure_channel(server.address, OPTIONS), stats or Stats())
        self.push_async_callback(connection.close)
        return connection


def cpu_seconds(pid: int) -> float:
    """Of all the process's threads. /proc counts in steps of 10 ms, too coarse for a slice."""
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) gives on Linux


def read_pauses(server: ServerProcess) -> dict[str, float]:
    server.process.send_signal(signal.SIGUSR1)
    pauses: dict[str, float] = json.loads(wait_for_log_line(server.process, server.log, '"pauses"'))
    return pauses


def resident_bytes(server: ServerProcess) -> int:
    return psutil.Process(server.process.pid).memory_info().rss
