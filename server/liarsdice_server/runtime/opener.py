"""Runs a transaction that may create a game, within the limits on games."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.capacity import Capacity
from liarsdice_server.runtime.transactions import Transactions
from liarsdice_server.tables.change import Commit
from liarsdice_server.tables.commands.create import Entropy, RandomBytes
from liarsdice_server.tables.state import Table

_Decision = TypeVar("_Decision", bound=Commit)


class Opener:
    def __init__(
        self, transactions: Transactions, capacity: Capacity, random_bytes: RandomBytes
    ) -> None:
        self.random_bytes = random_bytes
        self._transactions = transactions
        self._capacity = capacity

    def entropy(self) -> Entropy:
        return Entropy.draw(self.random_bytes)

    async def find_or_open(
        self,
        find: Callable[[], Awaitable[Table | None]],
        decide: Callable[[Table | None, int], _Decision],
        creator: str,
        keep: str = "",
    ) -> _Decision:
        make_room = partial(self._capacity.make_room, creator, keep)
        async with self._capacity.lock(creator):
            try:
                return await self._transactions.run(find, decide, before_create=make_room)
            except Refusal as refusal:
                # The last room may have just gone to the very game that this call is after.
                if refusal.reason is not Reason.SERVER_FULL or not await find():
                    raise
            return await self._transactions.run(find, decide, before_create=make_room)
