"""Time, in milliseconds. Tests replace the clock with one that they control."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

_CHECK_EVERY = 100
# With more than this between two checks, the process was not running.
_STALL = 300
_NANOSECONDS = 1_000_000

# Takes the times before and after a jump. Nobody was served in between.
JumpListener = Callable[[int, int], None]


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """It follows a step of the system's clock only in `check`, so no step goes unreported.

    A clock that is never checked runs steadily from the time at which it was made.
    """

    def __init__(self) -> None:
        self._offset = time.time_ns() - time.monotonic_ns()
        self._checked_at = self._jumped_at = 0
        self._on_jump: JumpListener | None = None

    def now(self) -> int:
        """Since 1970. It can jump either way."""
        return (time.monotonic_ns() + self._offset) // _NANOSECONDS

    def monotonic(self) -> float:
        """For measuring how long something took."""
        return time.perf_counter() * 1000

    def call_at(self, when: int, callback: Callable[[], object]) -> Timer:
        """The wait is fixed at once, and may end early, so the callback must check the time."""
        return asyncio.get_running_loop().call_later(max(when - self.now(), 1) / 1000, callback)

    async def sleep(self, duration: int) -> None:
        elapsed = asyncio.Event()
        timer = self.call_at(self.now() + duration, elapsed.set)
        try:
            await elapsed.wait()
        finally:
            timer.cancel()

    async def report_jumps(self, listener: JumpListener) -> None:
        """Runs until it is cancelled.

        A pause and a step forward are reported alike: a resumed machine may see either.
        """
        self._on_jump, self._checked_at = listener, self.now()
        while True:
            await asyncio.sleep(_CHECK_EVERY / 1000)
            self.check()

    def check(self) -> int:
        """The time, once any jump up to it has been reported."""
        # The process may be stopped between two readings, so they only bound the offset.
        before, wall, after = time.monotonic_ns(), time.time_ns(), time.monotonic_ns()
        self._offset = min(max(self._offset, wall - after), wall - before)
        last, now = self._checked_at, (after + self._offset) // _NANOSECONDS
        self._checked_at = now
        if self._on_jump and not 0 <= now - last <= _STALL:
            if now > last:
                # Some time counts between two stalls, or a very slow server would time nobody out.
                last = max(last, self._jumped_at + _CHECK_EVERY)
            self._jumped_at = now
            self._on_jump(last, now)
        return now
