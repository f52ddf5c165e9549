"""Plays whole games as fast as they go, a few moves at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing

from benchmarks.harness import PATIENCE, Stage, cpu_seconds
from benchmarks.unwatched import UnwatchedGame
from liarsdice import v1 as pb
from loadtests.connections import Line, MultiplexLine
from loadtests.moves import request_id
from loadtests.processes import Running
from loadtests.scenarios import NAMES
from loadtests.table import Table

GAMES_A_STREAM = 32
_GAMES_ON_OWN_CONNECTIONS = 32
_MOVES_A_SLICE = 8


async def create(line: Line, seats: int = 4, dice: int = 5) -> pb.CreateGameResponse:
    request = pb.CreateGameRequest(
        rules=pb.Rules(starting_dice=dice),
        seats=[pb.Player(display_name=name) for name in NAMES[:seats]],
        request_id=request_id(),
    )
    created: pb.CreateGameResponse = await line.call("CreateGame", request)
    return created


async def sit_down(created: pb.CreateGameResponse, lines: Sequence[Line]) -> Table:
    table = Table(created.view.game_id, lines[0].ledger, PATIENCE)
    for line, key in zip(lines, created.seat_tokens, strict=True):
        table.admit(line, key.token, key.seat)
    try:
        await table.reach(created.view.revision)
    except BaseException:
        table.close()
        raise
    return table


async def play(table: Table | UnwatchedGame, moves: int) -> int:
    """Gives the number played, which is less if the game ends."""
    for played in range(moves):
        if table.over:
            return played
        await table.move()
    return moves


async def leave_behind(line: Line, games: int, moves: int, seats: int = 4, dice: int = 5) -> None:
    """Makes games, plays each that far or to its end, and stops watching it."""

    async def one_after_another(numbers: Iterator[int]) -> None:
        for _ in numbers:
            created = await create(line, seats, dice)
            with closing(await sit_down(created, [line] * seats)) as table:
                await play(table, moves)
            line.ledger.collect()

    numbers = iter(range(games))
    await asyncio.gather(*(one_after_another(numbers) for _ in range(GAMES_A_STREAM)))


class Driver:
    """Keeps one four-seat game going on each set of four lines."""

    def __init__(
        self, server: Running, places: Sequence[Sequence[Line]], watched: bool = True
    ) -> None:
        self.pid = server.process.pid
        self.moves = 0
        self.waiting: list[bytes] = []
        """Games made beforehand, as CreateGame answered, to play before any new one."""
        self._places = places
        self._watched = watched
        self._tables: dict[int, Table | UnwatchedGame] = {}

    async def slice(self) -> float:
        """The server's CPU a move, in microseconds."""
        await asyncio.gather(*map(self._lay, range(len(self._places))))
        before = await self._cpu_at_rest()
        played = await asyncio.gather(*(play(t, _MOVES_A_SLICE) for t in self._tables.values()))
        spent = await self._cpu_at_rest() - before
        self.moves += sum(played)
        return spent / sum(played) * 1e6

    async def _lay(self, place: int) -> None:
        if place not in self._tables or self._tables[place].over:
            lines = self._places[place]
            if self.waiting:
                created = pb.CreateGameResponse.FromString(self.waiting.pop())
            else:
                created = await create(lines[0])
            if self._watched:
                self._tables[place] = await sit_down(created, lines)
            else:
                self._tables[place] = UnwatchedGame(created, lines)

    async def _cpu_at_rest(self) -> float:
        await asyncio.sleep(0.01)
        return cpu_seconds(self.pid)


def per_seat(stage: Stage, server: Running, kind: type[Line], watched: bool = True) -> Driver:
    games = range(_GAMES_ON_OWN_CONNECTIONS)
    return Driver(server, [[stage.line(server, kind) for _ in NAMES] for _ in games], watched)


def gateway(stage: Stage, server: Running) -> Driver:
    streams = [stage.line(server, MultiplexLine) for _ in range(4)]
    return Driver(server, [[line] * len(NAMES) for line in streams] * GAMES_A_STREAM)


async def in_turns(stage: Stage, *drivers: Driver) -> list[list[float]]:
    """Each driver's slices, taken in turns with the others' since the machine's speed drifts."""
    slices: dict[Driver, list[float]] = {driver: [] for driver in drivers}
    for driver in drivers:
        await driver.slice()  # warms up
    for turn in range(stage.sized(48, least=4)):
        for driver in drivers[:: 1 if turn % 2 else -1]:
            slices[driver].append(await driver.slice())
    return list(slices.values())
