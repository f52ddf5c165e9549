"""Rows about the games that a server holds."""

import asyncio
from collections.abc import Iterator
from random import shuffle

from benchmarks import driver
from benchmarks.harness import MB, Stage, read_stopwatch, resident_bytes
from benchmarks.results import Figure, middle, ratio
from liarsdice import v1 as pb
from loadtests.connections import CallFailed, Line, MultiplexLine

_CHECKPOINTS = 10


async def memory(stage: Stage) -> list[Figure]:
    """Four-seat games with no watcher."""
    server = stage.server()
    line = stage.line(server, MultiplexLine)
    # Takes what is needed only once, and what the watches of games in play need.
    await driver.leave_behind(line, 200, moves=12)

    async def kilobytes_a_game(games: int, moves: int) -> float:
        before = resident_bytes(server)
        await driver.leave_behind(line, games, moves)
        return (resident_bytes(server) - before) / games / 1000

    running = await kilobytes_a_game(stage.sized(3000, least=200), 12)
    ended = await kilobytes_a_game(stage.sized(400, least=64), 10_000)
    return [
        Figure("resident memory, a game twelve moves in", running, "KB", at_most=20),
        Figure("resident memory, an ended game", ended, "KB"),
    ]


async def scale(stage: Stage) -> list[Figure]:
    """100,000 live games against 1,000, on the gateway path, where a difference shows most."""
    large, small = (stage.timed_server("--max-games", "2000000") for _ in range(2))
    many, few = driver.gateway(stage, large), driver.gateway(stage, small)
    games = stage.sized(100_000, least=1000)
    many.waiting = await _fill(stage.line(large), games)
    few.waiting = await _fill(stage.line(small), 1000)
    ours, base = await driver.in_turns(stage, many, few)
    resident = resident_bytes(large)
    pauses = read_stopwatch(large)
    return [
        middle(f"server CPU a move, among {games:,} games", ours, "µs"),
        middle("server CPU a move, among 1,000 games", base, "µs"),
        ratio("many against few", ours, base, 1.2),
        Figure(
            "longest pause of the event loop",
            pauses["wall"],
            "ms",
            at_most=100,
            note=f"the most CPU in one: {pauses['cpu']:.0f} ms",
        ),
        Figure("a full garbage collection, forced", pauses["collection"], "ms", at_most=100),
        Figure("resident memory", resident / MB, "MB"),
    ]


async def expiry(stage: Stage) -> list[Figure]:
    """50,000 short games, each watched, played to its end, and cleared away a second later."""
    server = stage.server("--keep-ended", "1s")
    line = stage.line(server, MultiplexLine)
    games = stage.sized(50_000 // _CHECKPOINTS, least=100)
    resident = []
    for _ in range(_CHECKPOINTS):
        await driver.leave_behind(line, games, moves=10_000, seats=2, dice=1)
        resident.append(resident_bytes(server) / MB)
    halfway = resident[_CHECKPOINTS // 2 - 1]
    return [
        Figure("games played", games * _CHECKPOINTS),
        Figure("resident memory", resident[-1], "MB", note=" ".join(f"{r:.1f}" for r in resident)),
        Figure("growth over the second half", (resident[-1] / halfway - 1) * 100, "%", at_most=3),
        Figure("games kept past their time", await _outstays(line), at_most=0),
    ]


async def _outstays(line: Line) -> bool:
    created = await driver.create(line, seats=2, dice=1)
    await driver.play(await driver.sit_down(created, [line] * 2), 10_000)
    await asyncio.sleep(3)
    try:
        await line.call("GetGame", pb.GetGameRequest(game_id=created.view.game_id))
    except CallFailed as failure:
        return failure.reason != "GAME_NOT_FOUND"
    return True


async def _fill(line: Line, games: int) -> list[bytes]:
    """In no order, so that the games played lie all over the server's memory."""
    made: list[bytes] = []

    async def make(numbers: Iterator[int]) -> None:
        for _ in numbers:
            made.append((await driver.create(line)).SerializeToString())
            line.ledger.collect()

    numbers = iter(range(games))
    await asyncio.gather(*(make(numbers) for _ in range(32)))
    shuffle(made)
    return made
