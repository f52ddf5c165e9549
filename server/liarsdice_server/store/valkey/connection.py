"""The way to Valkey for commands, and whether it is open."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import structlog
from glide import GlideError, Script

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.store.valkey.client import Client, Command
from liarsdice_server.store.valkey.keys import Keys
from liarsdice_server.store.valkey.preflight import is_refused
from liarsdice_server.store.valkey.scripts import WOULD_WRITE

log = structlog.get_logger()

BEAT = 1.0  # seconds between checks while all is well
QUICK_BEAT = 0.2


def unavailable() -> Refusal:
    return Refusal(
        Reason.STORE_UNAVAILABLE,
        "the store is unavailable; try again with the same request_id",
        retry_after=BEAT,
    )


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]


class Link:
    """Every call raises a Refusal for STORE_UNAVAILABLE if it fails, or at once if it would."""

    def __init__(self, client: Client, keys: Keys) -> None:
        self.client = client
        location = client.location
        # A key in each partition, since glide's "all primaries" leaves out those that are down.
        self._trial_writes = [
            ["EVAL", WOULD_WRITE, "1", partition.claims]
            for partition in (keys.partitions if location.cluster else keys.partitions[:1])
        ]
        self.reachable = False
        # A full Valkey still serves reads and deletions, and only deletions can cure it.
        self.writable = False
        self.trouble = ""
        self._broke = asyncio.Event()
        self._connections: dict[str, int] = {}

    async def run(self, script: Script, keys: list[Any], arguments: list[Any]) -> Any:
        self._insist()
        try:
            return await self.client.glide.invoke_script(script, keys, arguments)
        except GlideError as error:
            raise self._failed(error) from None

    async def field(self, key: str, name: str) -> bytes | None:
        self._insist()
        try:
            return await self.client.glide.hget(key, name)
        except GlideError as error:
            raise self._failed(error) from None

    async def batch(self, commands: Sequence[Command]) -> Any:
        self._insist()
        try:
            return await self.client.batch(commands)
        except GlideError as error:
            raise self._failed(error) from None

    async def keep_checking(self, mended: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(QUICK_BEAT)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT - QUICK_BEAT):
                    await self._broke.wait()
            was_writable = self.writable
            if await self.check():
                log.info("the store is back", after=self.trouble or "a new connection")
                self.trouble = ""
                mended()
            elif was_writable and not self.writable:
                log.error("the store is unavailable", why=self.trouble)

    async def check(self) -> bool:
        """Brings `reachable` and `writable` up to date. True if a break has just ended."""
        broke = self._broke.is_set()
        self._broke.clear()
        try:
            connections = await self._examine_unless_refused()
        except (GlideError, ConnectionRefusedError) as error:
            self._failed(error)
            self.reachable, self.writable = "OOM" in self.trouble, False
            if not self.reachable:
                await self.client.start_afresh()
            return False
        mended = broke or connections != self._connections
        self._connections = connections
        self.reachable = self.writable = True
        return mended

    async def _examine(self) -> dict[str, int]:
        connections = await self.client.connections()
        await self.client.batch(self._trial_writes)
        return connections

    async def _examine_unless_refused(self) -> dict[str, int]:
        """glide holds a command until its timeout even if the server is plainly gone."""
        location = self.client.location
        asking = asyncio.create_task(self._examine())
        try:
            while not (await asyncio.wait([asking], timeout=QUICK_BEAT))[0]:
                if not location.cluster and await is_refused(location):
                    raise ConnectionRefusedError("connection refused")
            return asking.result()
        finally:
            if not asking.cancel():
                asking.exception()  # seen, or asyncio would log it

    def _insist(self) -> None:
        if not self.reachable:
            raise unavailable()

    def _failed(self, error: Exception) -> Refusal:
        self.trouble = one_line(error)
        self._broke.set()
        return unavailable()
