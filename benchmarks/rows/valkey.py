"""The row for the Valkey store."""

import asyncio
import re
import shutil
import socket
import subprocess
from tempfile import TemporaryDirectory

from benchmarks import driver
from benchmarks.harness import Harness, cpu_seconds
from benchmarks.results import Result, ratio, summarize
from loadtests.connections import Connection, MultiplexConnection
from loadtests.processes import ROOT, run_process, wait_for_log_line


async def valkey(harness: Harness) -> list[Result]:
    """The unary path on Valkey, with its append-only file."""
    port, pid = start_valkey(harness)
    server = harness.server(*store_flags(port))
    on_valkey = driver.per_seat(harness, server, Connection)
    before = cpu_seconds(pid)
    ours, in_memory = await driver.interleave(
        harness, on_valkey, driver.per_seat(harness, harness.server(), Connection)
    )
    valkey_cpu = (cpu_seconds(pid) - before) / on_valkey.moves * 1e6

    connection, games = (
        harness.connect(server, MultiplexConnection),
        harness.scaled(200, minimum=32),
    )

    async def bytes_per_game(moves: int) -> float:
        used = _used_memory(port)
        await driver.populate(connection, games, moves)
        await asyncio.sleep(0.5)  # for the watches' subscriptions to go
        return (_used_memory(port) - used) / games

    return [
        summarize("server CPU a move, on Valkey", ours, "µs"),
        summarize("server CPU a move, in memory", in_memory, "µs"),
        ratio("Valkey against memory", ours, in_memory, 1.6),
        Result("Valkey's own CPU a move", valkey_cpu, "µs", note="with making games and watches"),
        Result("Valkey's memory, a game twelve moves in", await bytes_per_game(12) / 1000, "KB"),
        Result("Valkey's memory, an ended game", await bytes_per_game(10_000) / 1000, "KB"),
    ]


def store_flags(port: int) -> tuple[str, ...]:
    return "--store", f"valkey://127.0.0.1:{port}", "--store-timeout", "60s"


def _program(name: str) -> str:
    path = shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)
    if path is None:
        raise SystemExit(f"this row needs {name}: run `make tools`, or put it on PATH")
    return path


def start_valkey(harness: Harness) -> tuple[int, int]:
    """Its port and process id. It shares the driver's core, to leave the server its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
    log, folder = harness.file("log"), harness.enter_context(TemporaryDirectory())
    command = [_program("valkey-server"), "--bind", "127.0.0.1", "--port", str(port)]
    command += ["--dir", folder, "--save", "", "--appendonly", "yes"]
    # A rewrite's fork would do its work where this process's clock does not see it.
    command += ["--auto-aof-rewrite-percentage", "0"]
    process = harness.enter_context(run_process(command, log, on_server_core=False))
    wait_for_log_line(process, log, "Ready to accept connections")
    return port, process.pid


def _used_memory(port: int) -> int:
    """Without the buffers of clients and of the append-only file, which come and go."""
    command = [_program("valkey-cli"), "-h", "127.0.0.1", "-p", str(port), "INFO", "memory"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    info = dict(re.findall(r"(\w+):(\d+)$", text, re.MULTILINE))
    buffers = int(info["mem_clients_normal"]) + int(info["mem_aof_buffer"])
    return int(info["used_memory"]) - buffers
