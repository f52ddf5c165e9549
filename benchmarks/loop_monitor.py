"""Runs the `liarsdice` command and times its event loop. SIGUSR1 prints the longest pauses.

Pauses are measured inside the server, so a stall in the driver does not count.
"""

import asyncio
import gc
import json
import signal
from time import perf_counter, thread_time
from unittest.mock import patch

from liarsdice_server.app import App
from liarsdice_server.cli.main import main

_TICK = 0.01


class LoopMonitor:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._loop.add_signal_handler(signal.SIGUSR1, self._report)
        self._wall = self._cpu = self._garbage = self._collecting_since = 0.0
        gc.callbacks.append(self._time_collection)
        self._tick(perf_counter(), thread_time())

    def _tick(self, last_wall: float, last_cpu: float) -> None:
        """Counts the whole time between ticks, because a pause may begin right after one."""
        wall, cpu = perf_counter(), thread_time()
        self._wall = max(self._wall, wall - last_wall)
        self._cpu = max(self._cpu, cpu - last_cpu)
        self._loop.call_later(_TICK, self._tick, wall, cpu)

    def _time_collection(self, phase: str, _: object) -> None:
        if phase == "start":
            self._collecting_since = thread_time()
        else:
            self._garbage = max(self._garbage, thread_time() - self._collecting_since)

    def _report(self) -> None:
        pauses = {"wall": self._wall, "cpu": self._cpu, "garbage": self._garbage}
        began = thread_time()
        gc.collect()
        pauses["collection"] = thread_time() - began
        print(
            json.dumps({"event": "pauses"} | {k: v * 1000 for k, v in pauses.items()}), flush=True
        )


_start = App.start


async def _start_with_monitor(server: App) -> None:
    await _start(server)
    LoopMonitor()


if __name__ == "__main__":
    with patch.object(App, "start", _start_with_monitor):
        main()
