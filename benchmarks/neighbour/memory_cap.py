"""A cap on a process's resident memory. A cgroup would need privileges, so this is a watchdog."""

import asyncio
import re
import subprocess
from pathlib import Path

_INTERVAL = 0.02


class MemoryCap:
    def __init__(self, process: subprocess.Popen[bytes], cap_bytes: float) -> None:
        self.peak_bytes = 0
        self._process = process
        self._cap_bytes = cap_bytes

    async def enforce(self) -> None:
        """Returns once the process has ended, or has passed the cap and been killed."""
        while self._process.poll() is None:
            # The kernel's own high-water mark, so that no spike between two reads is missed.
            status = Path(f"/proc/{self._process.pid}/status").read_text()
            if found := re.search(r"VmHWM:\s*(\d+) kB", status):  # an ended process has none
                self.peak_bytes = int(found[1]) * 1024
            if self.peak_bytes > self._cap_bytes:
                self._process.kill()
                self._process.wait()
                return
            await asyncio.sleep(_INTERVAL)
