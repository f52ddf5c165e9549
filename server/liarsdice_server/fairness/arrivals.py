"""Moves that have reached the server but are not decided yet. A timeout waits for them."""

import asyncio
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from liarsdice_server.fairness.intake import Intake

# A stream that never catches up, as in a flood, delays other games' timeouts by this many seconds.
_LONGEST_WAIT = 1.0
_LOOK_EVERY = 0.01

# Messages that may hold moves, by the call or the stream that they came on.
Messages = dict[Hashable, bytes]


class Arrivals:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._undecided: Messages = {}
        self._heard_from: set[Hashable] = set()
        self.is_listening = False  # while it is, even a message that is decided at once is added

    def add(self, source: Hashable, message: bytes) -> None:
        self._undecided[source] = message
        if self.is_listening:
            self._heard_from.add(source)

    def remove(self, source: Hashable) -> None:
        del self._undecided[source]

    @contextmanager
    def holding(self, source: Hashable, message: bytes) -> Iterator[None]:
        self.add(source, message)
        try:
            yield
        finally:
            self.remove(source)

    async def catch_up(self) -> Messages:
        """Waits for what has arrived so far, and returns what is still undecided when time is up.

        Only one may run at a time.
        """
        behind = await self._busy_sources()
        loop = asyncio.get_running_loop()
        deadline = loop.time() + _LONGEST_WAIT
        while behind and loop.time() < deadline:
            await asyncio.sleep(_LOOK_EVERY)
            behind &= await self._busy_sources()
        return {source: self._undecided[source] for source in behind & self._undecided.keys()}

    def may_move(self, game_id: str, left_over: Messages) -> bool:
        """Whether one of those messages names the game, and is still undecided."""
        name = game_id.encode()
        return any(
            self._undecided.get(source) is message and name in message
            for source, message in left_over.items()
        )

    async def _busy_sources(self) -> set[Hashable]:
        """A stream's unread messages cannot be seen, but one that has any reads one meanwhile."""
        self._heard_from = heard_from = set(self._undecided)
        self.is_listening = True
        try:
            await self._intake.drained()
        finally:
            self._heard_from, self.is_listening = set(), False
        return heard_from
