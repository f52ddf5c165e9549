"""A clock that moves only when a test moves it."""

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
        self._timers = []
        self._order = itertools.count()

    def now(self):
        return self._now

    def monotonic(self):
        return self._now

    def call_at(self, when, callback):
        timer = _Timer(callback)
        heapq.heappush(self._timers, (when, next(self._order), timer))
        return timer

    def set(self, now):
        self._now = now
        due = []
        while self._timers and self._timers[0][0] <= now:
            due.append(heapq.heappop(self._timers)[2])
        for timer in due:
            if timer.callback:
                timer.callback()
