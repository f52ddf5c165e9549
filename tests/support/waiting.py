"""Waiting for something that is sure to happen."""

import asyncio

WAIT_LIMIT = 120  # seconds; it only guards against a hang


async def until(condition):
    """Polls a function, plain or async, until it returns something true."""
    async with asyncio.timeout(WAIT_LIMIT):
        while True:
            result = condition()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            await asyncio.sleep(0.01)
