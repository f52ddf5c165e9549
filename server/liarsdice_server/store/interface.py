"""What the host needs of a store. tests/store holds every store to it."""

from typing import Protocol

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.tables.state import Table


class UnreadableGame(Refusal):
    """Its record is damaged, or in a later format."""

    def __init__(self, message: str) -> None:
        # Of the reasons, this one makes a client try again, perhaps on a newer replica.
        super().__init__(Reason.STORE_UNAVAILABLE, message)


class Listener(Protocol):
    def committed(self, table: Table, events: tuple[bytes, ...]) -> None:
        """This replica's commit went through. It is told even if its caller was cancelled."""

    def changed(self, game_id: str, version: int) -> None:
        """A subscribed game was deleted (version 0), or changed by another replica."""

    def reconnected(self) -> None:
        """The store or its notices are back after a break, so changes may have been missed."""


class Store(Protocol):
    """Any call may raise a Refusal for STORE_UNAVAILABLE, and a write's outcome is then unknown."""

    # Whether it lies across a network, where calls wait and other replicas write.
    shared: bool

    @property
    def available(self) -> bool:
        """False while it is known to be out of reach, or to refuse commits."""

    async def open(self, listener: Listener) -> None: ...

    async def close(self) -> None: ...

    async def load(self, game_id: str) -> Table | None:
        """The id is well formed."""

    async def find(self, partition: int, claim: str) -> Table | None:
        """The game that holds the claim."""

    async def commit(self, before: Table | None, after: Table, events: tuple[bytes, ...]) -> bool:
        """Writes the table, its events and its index, all or none.

        False if the stored version is not `before`'s, or another game holds one of its claims.
        """

    async def delete(self, table: Table) -> bool:
        """Leaves nothing of the game. False if the stored version is not this one."""

    async def events(self, game_id: str, after: int, count: int) -> list[bytes]:
        """Up to `count` (1 or more) encoded events, from revision `after` + 1."""

    async def scan(self, name: str, after: str, count: int) -> list[str]:
        """The first positions on the shelf that sort after the one given."""

    async def count(self, name: str) -> int:
        """How many games a shelf holds. Other replicas' writes may show a second or two late."""

    async def overdue(self, due_before: int) -> list[str]:
        """Some ids of games that fell due and that no replica saw to, running ones first."""

    async def subscribe(self, game_id: str) -> None:
        """Once this returns, the listener hears of a stored game's changes. It may repeat."""

    def unsubscribe(self, game_id: str) -> None: ...
