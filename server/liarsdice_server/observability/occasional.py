"""Keeps a lasting condition from filling the log."""

import time

_ONCE_EVERY = 60.0  # seconds


class Occasional:
    def __init__(self) -> None:
        self._next_at = float("-inf")

    def is_due(self) -> bool:
        """True at most once a minute."""
        now = time.monotonic()
        if now < self._next_at:
            return False
        self._next_at = now + _ONCE_EVERY
        return True
