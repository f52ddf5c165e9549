"""A clock that moves only when a test moves it."""

import asyncio
import heapq
import itertools
import time

from liarsdice_server.runtime.clock import Clock


class _Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class ManualClock(Clock):
    def __init__(self):
        # Near the real time, which libraries check JWTs and certificates against.
        self._now = int(time.time()) * 1000
        self._stepped = 0
        self._listeners = []
        self._timers = []
        self._order = itertools.count()

    def now(self):
        return self._now

    def monotonic(self):
        return self._now - self._stepped

    def check(self):
        return self._now

    async def report_jumps(self, listener):
        self._listeners.append(listener)
        try:
            await asyncio.Future()
        finally:
            self._listeners.remove(listener)

    def call_at(self, when, callback):
        timer = _Timer(callback)
        heapq.heappush(self._timers, (when, next(self._order), timer))
        return timer

    def pause(self, duration):
        """Time passes while the process is stopped."""
        self._jump(duration)
        self.set(self._now)

    def step(self, by):
        """The wall clock is set, either way. Timers keep the time that they have left."""
        self._stepped += by
        self._timers = [(when + by, order, timer) for when, order, timer in self._timers]
        self._jump(by)

    def _jump(self, by):
        self._now += by
        for listener in self._listeners:
            listener(self._now - by, self._now)

    def set(self, now):
        """Time passes while the process runs."""
        self._now = now
        due = []
        while self._timers and self._timers[0][0] <= now:
            due.append(heapq.heappop(self._timers)[2])
        for timer in due:
            if timer.callback:
                timer.callback()
