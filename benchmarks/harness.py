"""Owns the processes and connections of one row, and closes them when the row ends."""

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
        """Scales a count or a duration by --size."""
        return max(round(full * self.size), minimum)

    def file(self, suffix: str) -> Path:
        REPORTS.mkdir(parents=True, exist_ok=True)
        return REPORTS / f"{self._row}-{next(self._files)}.{suffix}"

    def server(self, *flags: str, program: Path = PROGRAM) -> ServerProcess:
        """Starts a server with load shedding off, so that it never refuses a game as too busy."""
        return self.run(str(program), *SERVE_ARGUMENTS, "--max-lag", "0", *flags)

    def monitored_server(self, *flags: str) -> ServerProcess:
        """Like `server`, but with the event loop monitor that `read_pauses` needs."""
        return self.module("benchmarks.loop_monitor", *SERVE_ARGUMENTS, "--max-lag", "0", *flags)

    def module(self, name: str, *arguments: str) -> ServerProcess:
        return self.run(sys.executable, "-m", name, *arguments)

    def run(self, *command: str) -> ServerProcess:
        return self.enter_context(serving(command, self.file("log")))

    def connect(
        self, server: ServerProcess, kind: type[Connection] = Connection, stats: Stats | None = None
    ) -> Connection:
        """Opens a new connection, which shares its socket with no other."""
        connection = kind(grpc.aio.insecure_channel(server.address, OPTIONS), stats or Stats())
        self.push_async_callback(connection.close)
        return connection


def cpu_seconds(pid: int) -> float:
    """Returns the CPU time of all threads. /proc has 10 ms steps, too coarse for a slice."""
    return time.clock_gettime(~pid << 3 | 2)  # the id from clock_getcpuclockid(3) on Linux


def read_pauses(server: ServerProcess) -> dict[str, float]:
    """Returns the longest pauses of a monitored server, in milliseconds. Call it only once."""
    server.process.send_signal(signal.SIGUSR1)
    pauses: dict[str, float] = json.loads(wait_for_log_line(server.process, server.log, '"pauses"'))
    return pauses


def resident_bytes(server: ServerProcess) -> int:
    return psutil.Process(server.process.pid).memory_info().rss
