"""A Valkey server on a loopback port, for the rows that need one."""

import re
import shutil
import socket
import subprocess
from tempfile import TemporaryDirectory

from benchmarks.harness import Harness
from loadtests.processes import ROOT, run_process, wait_for_log_line


class ValkeyServer:
    """Runs until the harness closes. It shares the driver's core, not the game server's."""

    def __init__(self, harness: Harness) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = str(probe.getsockname()[1])
        log, folder = harness.file("log"), harness.enter_context(TemporaryDirectory())
        command = [_find_program("valkey-server"), "--bind", "127.0.0.1", "--port", self._port]
        command += ["--dir", folder, "--save", "", "--appendonly", "yes"]
        # A rewrite runs in a forked child, whose CPU time would not be measured.
        command += ["--auto-aof-rewrite-percentage", "0"]
        process = harness.enter_context(run_process(command, log, on_server_core=False))
        wait_for_log_line(process, log, "Ready to accept connections")
        self.pid = process.pid

    @property
    def store_flags(self) -> tuple[str, ...]:
        """The flags that make a game server use this Valkey."""
        return "--store", f"valkey://127.0.0.1:{self._port}", "--store-timeout", "60s"

    def used_memory(self) -> int:
        """Returns the bytes in use, without the temporary client and append-only file buffers."""
        command = [_find_program("valkey-cli"), "-h", "127.0.0.1", "-p", self._port]
        text = subprocess.check_output([*command, "INFO", "memory"], text=True)
        info = dict(re.findall(r"(\w+):(\d+)$", text, re.MULTILINE))
        buffers = int(info["mem_clients_normal"]) + int(info["mem_aof_buffer"])
        return int(info["used_memory"]) - buffers


def _find_program(name: str) -> str:
    path = shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)
    if path is None:
        raise SystemExit(f"this row needs {name}: run `make tools`, or put it on PATH")
    return path
