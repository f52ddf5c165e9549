"""The row for watchers who vanish, or stop reading."""

import asyncio
from typing import Any

import grpc

from benchmarks import driver
from benchmarks.harness import MB, PATIENCE, Stage, read_stopwatch, resident_bytes
from benchmarks.paced_games import Crowd
from benchmarks.results import Figure, percentile
from liarsdice import v1 as pb
from loadtests.checker import Witness
from loadtests.connections import OPTIONS, CallFailed, bearer
from loadtests.processes import Running
from loadtests.table import unless_stalled

_A_CONNECTION = 50
_WAVES = 12
_BYSTANDERS = 20
_STALLED_A_GAME = 10
# So small that the server is held up after a few messages.
_SMALL_WINDOW = ("grpc.http2.lookahead_bytes", 1024)


async def watches(stage: Stage) -> list[Figure]:
    """10,000 watches opened and dropped, on each kind of stream; then readers who stall."""
    return [*await _dropped(stage), *await _stalled(stage)]


async def _dropped(stage: Stage) -> list[Figure]:
    connections = stage.sized(10_000 // _A_CONNECTION, least=4)
    count = connections * _A_CONNECTION
    # Room for one wave only: if the last one's watches lingered, the next would be refused.
    server = stage.timed_server("--max-watches", str(count + _BYSTANDERS * 8))
    line = stage.line(server)
    games = [await driver.create(line) for _ in range(_A_CONNECTION)]
    crowd = Crowd(stage, server, (0.2, 0.6))
    for _ in range(_BYSTANDERS):
        crowd.add_regulars()
    await asyncio.sleep(3)
    usual, empty = crowd.delays(), resident_bytes(server)

    full, left = [], []
    for wave in range(_WAVES):
        opened = []
        for _ in range(connections):
            channel = grpc.aio.insecure_channel(server.address, OPTIONS)
            streams = await (_multiplexed if wave % 2 else _one_by_one)(channel, games)
            await _first_news(streams, len(games))
            opened.append((channel, streams))
        full.append(resident_bytes(server))
        for channel, _ in opened:
            await channel.close()
            await asyncio.sleep(0.01)
        await asyncio.sleep(1)
        left.append(resident_bytes(server))
    delays = crowd.delays()
    await crowd.leave()
    pauses = read_stopwatch(server)
    # Allocators keep what is freed, so memory has come back if the next wave can use it.
    taken, kept = full[0] - empty, left[-1] - left[1]
    return [
        Figure("an open WatchGame stream", taken / count / 1000, "KB"),
        Figure(
            "growth when it is all done again",
            kept / taken * 100,
            "%",
            at_most=10,
            note="of one wave; MB: " + " ".join(f"{each / MB:.0f}" for each in (empty, *left)),
        ),
        Figure("other games' moves before, 99%", percentile(usual, 0.99), "ms"),
        Figure("other games' moves meanwhile, 99%", percentile(delays, 0.99), "ms", at_most=100),
        Figure("the most CPU in one pause of the event loop", pauses["cpu"], "ms"),
        Figure("the longest garbage collection", pauses["garbage"], "ms"),
        crowd.failures(),
    ]


async def _stalled(stage: Stage) -> list[Figure]:
    server = stage.server()
    line = stage.line(server)
    games = [await driver.create(line) for _ in range(stage.sized(40, least=8))]
    channel = await stage.enter_async_context(
        grpc.aio.insecure_channel(server.address, (*OPTIONS, _SMALL_WINDOW))
    )
    streams = []
    for _ in range(_STALLED_A_GAME):
        streams += await _one_by_one(channel, games) + await _multiplexed(channel, games)
    watching = len(games) * _STALLED_A_GAME * 2
    await _play_out(stage, server, [await driver.create(line) for _ in games])  # warms up
    before = resident_bytes(server)
    crowd = await _play_out(stage, server, games)
    grown, delays = resident_bytes(server) - before, crowd.delays()

    async with unless_stalled(PATIENCE):
        read = await asyncio.gather(*map(_read_to_the_end, streams))
    messages, ended = map(sum, zip(*read, strict=True))
    # A reader that kept up would have had one message for every move.
    share = messages / (len(delays) * _STALLED_A_GAME * 2)
    return [
        Figure("growth for each stalled watch, over a game", grown / watching / 1000, "KB", 8),
        Figure("moves in those games, 99%", percentile(delays, 0.99), "ms", at_most=100),
        Figure("messages that waited for it, of those due", share * 100, "%", at_most=50),
        Figure("stalled watches that did not catch up", watching - ended, at_most=0),
        crowd.failures(),
    ]


async def _play_out(stage: Stage, server: Running, games: list[pb.CreateGameResponse]) -> Crowd:
    crowd = Crowd(stage, server, (0.05, 0.15))
    for game in games:
        crowd.take_over(game)
    await crowd.finish()
    return crowd


def _request(game: pb.CreateGameResponse) -> pb.WatchGameRequest:
    return pb.WatchGameRequest(game_id=game.view.game_id, after_revision=0)


async def _one_by_one(channel: grpc.aio.Channel, games: list[pb.CreateGameResponse]) -> list[Any]:
    stub = pb.GameServiceStub(channel)
    return [stub.WatchGame(_request(g), metadata=bearer(g.spectator_token)) for g in games]


async def _multiplexed(channel: grpc.aio.Channel, games: list[pb.CreateGameResponse]) -> list[Any]:
    stream = pb.GameServiceStub(channel).Multiplex()
    commands = [
        pb.Command(id=number, token=game.spectator_token, watch=_request(game))
        for number, game in enumerate(games)
    ]
    await stream.write(pb.MultiplexRequest(commands=commands))
    await stream.done_writing()
    return [stream]


def _news_in(message: Any) -> list[tuple[int, pb.WatchGameResponse]]:
    if isinstance(message, pb.WatchGameResponse):
        return [(0, message)]
    if refusals := [u.error.reason for u in message.updates if u.HasField("error")]:
        raise CallFailed("Multiplex.watch", refusals[0])
    return [(update.id, update.watch) for update in message.updates if update.HasField("watch")]


async def _first_news(streams: list[Any], watches: int) -> None:
    async with unless_stalled(PATIENCE):
        while watches > 0:
            for stream in streams:
                watches -= len(_news_in(await stream.read()))


async def _read_to_the_end(stream: Any) -> tuple[int, int]:
    """How much news came, and how many watches saw their game end with no gap."""
    witnesses: dict[int, Witness] = {}
    messages = 0
    async for message in stream:
        for number, news in _news_in(message):
            witnesses.setdefault(number, Witness()).see(news)
            messages += 1
    return messages, sum(bool(witness.view.end_reason) for witness in witnesses.values())
