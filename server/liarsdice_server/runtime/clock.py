"""The time, in milliseconds since 1970. Tests put a clock of their own in its place."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def call_at(self, when: int, callback: Callable[[], object]) -> Timer:
        """It may fire a little early, so the callback must look at the time itself."""
        return asyncio.get_running_loop().call_later(max(when - self.now(), 1) / 1000, callback)
