"""Rows for the CPU that a move costs on each path."""

import asyncio
import pickle

from benchmarks import driver
from benchmarks.harness import Stage
from benchmarks.replay_server import Recording
from benchmarks.results import Figure, middle, ratio
from liarsdice import v1 as pb
from loadtests.connections import Line, MultiplexLine, bearer
from loadtests.moves import choose
from loadtests.processes import Running

_RECORDED_GAMES = 16


async def unary(stage: Stage) -> list[Figure]:
    """Unary calls and WatchGame streams, a connection per seat."""
    return await _against_the_floor(stage, Line, at_most=1.35)


async def multiplex(stage: Stage) -> list[Figure]:
    """Multiplex, a connection per seat."""
    return await _against_the_floor(stage, MultiplexLine, at_most=1.5)


async def gateway(stage: Stage) -> list[Figure]:
    """Multiplex, 32 games a stream."""
    server = stage.server()
    floor, _ = await _floor_for(stage, server)
    ours, bare, one_by_one = await driver.in_turns(
        stage,
        driver.gateway(stage, server),
        driver.gateway(stage, floor),
        driver.per_seat(stage, stage.server(), Line),
    )
    return [
        middle("server CPU a move (the aim is under 140)", ours, "µs"),
        middle("floor CPU a move", bare, "µs"),
        middle("unary path's CPU a move", one_by_one, "µs"),
        ratio("server against the unary path", ours, one_by_one, 1 / 6),
    ]


async def _against_the_floor(stage: Stage, kind: type[Line], at_most: float) -> list[Figure]:
    server = stage.server()
    floor, recordings = await _floor_for(stage, server)
    ours, bare = await driver.in_turns(
        stage, driver.per_seat(stage, server, kind), driver.per_seat(stage, floor, kind)
    )
    news = [len(each) for game in recordings for seat in game.news.values() for each in seat[1:]]
    return [
        Figure("moves a game", sum(len(game.replies) for game in recordings) / len(recordings)),
        Figure("a watch's message", sum(news) / len(news), "bytes"),
        middle("server CPU a move", ours, "µs"),
        middle("floor CPU a move", bare, "µs"),
        ratio("server against the floor", ours, bare, at_most),
    ]


async def _floor_for(stage: Stage, server: Running) -> tuple[Running, list[Recording]]:
    line, file = stage.line(server), stage.file("pickle")
    games = stage.sized(_RECORDED_GAMES, least=4)
    recordings = await asyncio.gather(*(_record(line) for _ in range(games)))
    file.write_bytes(pickle.dumps(recordings))
    return stage.module("benchmarks.replay_server", str(file)), recordings


async def _record(line: Line) -> Recording:
    created = await driver.create(line)
    recording = Recording(created.SerializeToString())
    request = pb.WatchGameRequest(game_id=created.view.game_id, after_revision=0)
    tokens = [key.token for key in created.seat_tokens]
    watches = [line.stub.WatchGame(request, metadata=bearer(token)) for token in tokens]
    while True:
        news = [await watch.read() for watch in watches]
        for token, each in zip(tokens, news, strict=True):
            recording.news.setdefault(token, []).append(each.SerializeToString())
        if news[0].view.end_reason:
            return recording
        mover = news[0].view.turn.seat - 1
        move = choose(news[mover].view)
        move.game_id = request.game_id
        name = type(move).__name__.removesuffix("Request")
        reply = await line.call(name, move, tokens[mover])
        recording.replies.append(reply.SerializeToString())
