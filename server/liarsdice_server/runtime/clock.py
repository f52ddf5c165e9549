"""Time, in milliseconds. Tests replace the clock with one that they control."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now(self) -> int:
        """Since 1970."""
        return time.time_ns() // 1_000_000

    def monotonic(self) -> float:
        """For measuring how long something took."""
        return time.perf_counter() * 1000

    def call_at(self, when: int, callback: Callable[[], object]) -> Timer:
        """It may fire a little early, so the callback must check the time itself."""
        return asyncio.get_running_loop().call_later(max(when - self.now(), 1) / 1000, callback)

    async def sleep(self, duration: int) -> None:
        elapsed = asyncio.Event()
        timer = self.call_at(self.now() + duration, elapsed.set)
        try:
            await elapsed.wait()
        finally:
            timer.cancel()
