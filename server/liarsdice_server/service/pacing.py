"""Lets other calls run while one builds a long page."""

import asyncio

# At most about 3 ms of building views, or of converting them to JSON.
BYTES_PER_STEP = 16 << 10


class Pacer:
    def __init__(self) -> None:
        self._bytes = 0

    async def add(self, encoded: bytes) -> None:
        """Counts an item of the page, and pauses if it does not fit in the current step."""
        self._bytes += len(encoded)
        if self._bytes > BYTES_PER_STEP:
            self._bytes = len(encoded)
            await asyncio.sleep(0)
