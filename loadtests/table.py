"""One game as its players and spectators see it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import perf_counter

from liarsdice import v1 as pb
from loadtests.checker import Witness
from loadtests.connections import Line
from loadtests.moves import Move, choose
from loadtests.stats import SEEN, Fault, Ledger


@asynccontextmanager
async def unless_stalled(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Fault(f"stall: a game made no progress for {seconds:g} s") from None


class Viewer:
    """One watch of the table."""

    def __init__(self, table: "Table", line: Line, token: str) -> None:
        self.line = line
        self.token = token
        self.witness = Witness()
        self.seen_at = 0.0
        self._table = table
        self.cut: Callable[[], object]
        self.connect()

    def connect(self) -> None:
        after = self.witness.revision
        request = pb.WatchGameRequest(game_id=self._table.game_id, after_revision=after)
        self.cut = self.line.watch(request, self.token, self)

    def hear(self, news: pb.WatchGameResponse) -> None:
        try:
            if self.witness.see(news):
                self._table.heard(self)
        except Fault as fault:
            self._table.fail(fault)

    def hear_end(self, fault: Fault | None) -> None:
        if fault or not self.witness.view.end_reason:
            self._table.fail(fault or Fault("gap: a watch ended before its game"))


class Table:
    """Its methods raise Fault when a call or a check has failed."""

    def __init__(self, game_id: str, ledger: Ledger, patience: float) -> None:
        self.game_id = game_id
        self.seats: dict[int, Viewer] = {}
        self._viewers: list[Viewer] = []
        self._ledger = ledger
        self._patience = patience
        self._awaited = 0
        self._behind: set[Viewer] = set()
        self._stirred = asyncio.Event()
        self._fault: Fault | None = None
        self._sent_at = 0.0

    @property
    def view(self) -> pb.GameView:
        return self._viewers[0].witness.view

    @property
    def over(self) -> bool:
        return bool(self.view.end_reason)

    def admit(self, line: Line, token: str, seat: int = 0) -> None:
        """With no seat, as a spectator."""
        self._viewers.append(viewer := Viewer(self, line, token))
        if seat:
            self.seats[seat] = viewer

    def close(self) -> None:
        for viewer in self._viewers:
            viewer.cut()
        # Leaves no cycle behind, since a generator cannot afford full garbage collections.
        self._viewers, self.seats, self._behind = [], {}, set()

    async def reach(self, revision: int) -> None:
        """Waits until every watch has come that far."""
        self._expect(revision)
        async with unless_stalled(self._patience):
            await self._catch_up()

    async def await_person(self) -> None:
        """Lets the bots play."""
        while not self.over and self.view.turn.seat not in self.seats:
            await self.reach(self.view.revision + 1)

    async def move(self) -> None:
        """The seat on turn moves, and everybody sees it."""
        async with unless_stalled(self._patience):
            mover, move = self.decide()
            await mover.line.move(move, mover.token)
            await self._catch_up()
        seen_at = max(viewer.seen_at for viewer in self.seats.values())
        self._ledger.note("move", SEEN, seen_at - self._sent_at)

    def decide(self) -> tuple[Viewer, Move]:
        mover = self.seats[self.view.turn.seat]
        move = choose(mover.witness.view)
        move.game_id = self.game_id
        self._expect(mover.witness.revision + 1)
        self._sent_at = perf_counter()
        return mover, move

    def heard(self, viewer: Viewer) -> None:
        if viewer in self._behind and viewer.witness.revision >= self._awaited:
            viewer.seen_at = perf_counter()
            self._behind.remove(viewer)
            if not self._behind:
                self._stirred.set()

    def fail(self, fault: Fault) -> None:
        self._fault = self._fault or fault
        self._stirred.set()

    def _expect(self, revision: int) -> None:
        self._awaited = revision
        self._behind = {v for v in self._viewers if v.witness.view.revision < revision}

    async def _catch_up(self) -> None:
        while self._behind and not self._fault:
            self._stirred.clear()
            await self._stirred.wait()
        if self._fault:
            raise self._fault
