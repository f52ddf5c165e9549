"""The row for the Valkey store."""

import asyncio
import re
import shutil
import socket
import subprocess
from tempfile import TemporaryDirectory

from benchmarks import driver
from benchmarks.harness import Stage, cpu_seconds
from benchmarks.results import Figure, middle, ratio
from loadtests.connections import Line, MultiplexLine
from loadtests.processes import ROOT, await_line, started


async def valkey(stage: Stage) -> list[Figure]:
    """The unary path on Valkey, with its append-only file."""
    port, pid = start_valkey(stage)
    server = stage.server(*store_flags(port))
    on_valkey = driver.per_seat(stage, server, Line)
    before = cpu_seconds(pid)
    ours, in_memory = await driver.in_turns(
        stage, on_valkey, driver.per_seat(stage, stage.server(), Line)
    )
    valkey_cpu = (cpu_seconds(pid) - before) / on_valkey.moves * 1e6

    line, games = stage.line(server, MultiplexLine), stage.sized(200, least=32)

    async def bytes_a_game(moves: int) -> float:
        used = _used_memory(port)
        await driver.leave_behind(line, games, moves)
        await asyncio.sleep(0.5)  # for the watches' subscriptions to go
        return (_used_memory(port) - used) / games

    return [
        middle("server CPU a move, on Valkey", ours, "µs"),
        middle("server CPU a move, in memory", in_memory, "µs"),
        ratio("Valkey against memory", ours, in_memory, 1.6),
        Figure("Valkey's own CPU a move", valkey_cpu, "µs", note="with making games and watches"),
        Figure("Valkey's memory, a game twelve moves in", await bytes_a_game(12) / 1000, "KB"),
        Figure("Valkey's memory, an ended game", await bytes_a_game(10_000) / 1000, "KB"),
    ]


def store_flags(port: int) -> tuple[str, ...]:
    return "--store", f"valkey://127.0.0.1:{port}", "--store-timeout", "60s"


def _program(name: str) -> str:
    path = shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)
    if path is None:
        raise SystemExit(f"this row needs {name}: run `make tools`, or put it on PATH")
    return path


def start_valkey(stage: Stage) -> tuple[int, int]:
    """Its port and process id. It shares the driver's core, to leave the server its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
    log, folder = stage.file("log"), stage.enter_context(TemporaryDirectory())
    command = [_program("valkey-server"), "--bind", "127.0.0.1", "--port", str(port)]
    command += ["--dir", folder, "--save", "", "--appendonly", "yes"]
    # A rewrite's fork would do its work where this process's clock does not see it.
    command += ["--auto-aof-rewrite-percentage", "0"]
    process = stage.enter_context(started(command, log, beside_server=False))
    await_line(process, log, "Ready to accept connections")
    return port, process.pid


def _used_memory(port: int) -> int:
    """Without the buffers of clients and of the append-only file, which come and go."""
    command = [_program("valkey-cli"), "-h", "127.0.0.1", "-p", str(port), "INFO", "memory"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    info = dict(re.findall(r"(\w+):(\d+)$", text, re.MULTILINE))
    buffers = int(info["mem_clients_normal"]) + int(info["mem_aof_buffer"])
    return int(info["used_memory"]) - buffers
