"""The row for watchers who vanish, or stop reading."""

import asyncio
from typing import Any

import grpc

from benchmarks import driver
from benchmarks.harness import MB, STALL_TIMEOUT, Harness, read_pauses, resident_bytes
from benchmarks.paced_games import PacedGames
from benchmarks.results import Result, percentile
from liarsdice import v1 as pb
from loadtests.checker import Checker
from loadtests.connections import OPTIONS, bearer
from loadtests.errors import CallFailed
from loadtests.processes import ServerProcess
from loadtests.table import stall_timeout

_WATCHES_PER_CONNECTION = 50
_WAVES = 12
_BACKGROUND_GAMES = 20
_STALLED_PER_GAME = 10
# So small that the server is held up after a few messages.
_SMALL_WINDOW = ("grpc.http2.lookahead_bytes", 1024)


async def watches(harness: Harness) -> list[Result]:
    """10,000 watches opened and dropped, on each kind of stream; then readers who stall."""
    return [*await _dropped(harness), *await _stalled(harness)]


async def _dropped(harness: Harness) -> list[Result]:
    connections = harness.scaled(10_000 // _WATCHES_PER_CONNECTION, minimum=4)
    count = connections * _WATCHES_PER_CONNECTION
    # Room for one wave only: if the last one's watches lingered, the next would be refused.
    server = harness.monitored_server("--max-watches", str(count + _BACKGROUND_GAMES * 8))
    connection = harness.connect(server)
    games = [await driver.create(connection) for _ in range(_WATCHES_PER_CONNECTION)]
    traffic = PacedGames(harness, server, (0.2, 0.6))
    for _ in range(_BACKGROUND_GAMES):
        traffic.add_repeating_game()
    await asyncio.sleep(3)
    idle_latencies, empty = traffic.latencies(), resident_bytes(server)

    full, left = [], []
    for wave in range(_WAVES):
        opened = []
        for _ in range(connections):
            channel = grpc.aio.insecure_channel(server.address, OPTIONS)
            streams = await (_open_multiplex if wave % 2 else _open_watch_streams)(channel, games)
            await _read_first_responses(streams, len(games))
            opened.append((channel, streams))
        full.append(resident_bytes(server))
        for channel, _ in opened:
            await channel.close()
            await asyncio.sleep(0.01)
        await asyncio.sleep(1)
        left.append(resident_bytes(server))
    latencies = traffic.latencies()
    await traffic.stop()
    pauses = read_pauses(server)
    # Allocators keep what is freed, so memory has come back if the next wave can use it.
    taken, kept = full[0] - empty, left[-1] - left[1]
    return [
        Result("an open WatchGame stream", taken / count / 1000, "KB"),
        Result(
            "growth when it is all done again",
            kept / taken * 100,
            "%",
            at_most=10,
            note="of one wave; MB: " + " ".join(f"{each / MB:.0f}" for each in (empty, *left)),
        ),
        Result("other games' moves before, 99%", percentile(idle_latencies, 0.99), "ms"),
        Result("other games' moves meanwhile, 99%", percentile(latencies, 0.99), "ms", at_most=100),
        Result("the most CPU in one pause of the event loop", pauses["cpu"], "ms"),
        Result("the longest garbage collection", pauses["garbage"], "ms"),
        traffic.failures(),
    ]


async def _stalled(harness: Harness) -> list[Result]:
    server = harness.server()
    connection = harness.connect(server)
    games = [await driver.create(connection) for _ in range(harness.scaled(40, minimum=8))]
    channel = await harness.enter_async_context(
        grpc.aio.insecure_channel(server.address, (*OPTIONS, _SMALL_WINDOW))
    )
    streams = []
    for _ in range(_STALLED_PER_GAME):
        streams += await _open_watch_streams(channel, games) + await _open_multiplex(channel, games)
    watching = len(games) * _STALLED_PER_GAME * 2
    await _play_to_the_end(
        harness, server, [await driver.create(connection) for _ in games]
    )  # warms up
    before = resident_bytes(server)
    traffic = await _play_to_the_end(harness, server, games)
    grown, latencies = resident_bytes(server) - before, traffic.latencies()

    async with stall_timeout(STALL_TIMEOUT):
        read = await asyncio.gather(*map(_read_to_the_end, streams))
    messages, ended = map(sum, zip(*read, strict=True))
    # A reader that kept up would have had one message for every move.
    share = messages / (len(latencies) * _STALLED_PER_GAME * 2)
    return [
        Result("growth for each stalled watch, over a game", grown / watching / 1000, "KB", 8),
        Result("moves in those games, 99%", percentile(latencies, 0.99), "ms", at_most=100),
        Result("messages that waited for it, of those due", share * 100, "%", at_most=50),
        Result("stalled watches that did not catch up", watching - ended, at_most=0),
        traffic.failures(),
    ]


async def _play_to_the_end(
    harness: Harness, server: ServerProcess, games: list[pb.CreateGameResponse]
) -> PacedGames:
    traffic = PacedGames(harness, server, (0.05, 0.15))
    for game in games:
        traffic.add_existing_game(game)
    await traffic.finish()
    return traffic


def _request(game: pb.CreateGameResponse) -> pb.WatchGameRequest:
    return pb.WatchGameRequest(game_id=game.view.game_id, after_revision=0)


async def _open_watch_streams(
    channel: grpc.aio.Channel, games: list[pb.CreateGameResponse]
) -> list[Any]:
    stub = pb.GameServiceStub(channel)
    return [stub.WatchGame(_request(g), metadata=bearer(g.spectator_token)) for g in games]


async def _open_multiplex(
    channel: grpc.aio.Channel, games: list[pb.CreateGameResponse]
) -> list[Any]:
    stream = pb.GameServiceStub(channel).Multiplex()
    commands = [
        pb.Command(id=number, token=game.spectator_token, watch=_request(game))
        for number, game in enumerate(games)
    ]
    await stream.write(pb.MultiplexRequest(commands=commands))
    await stream.done_writing()
    return [stream]


def _watch_responses(message: Any) -> list[tuple[int, pb.WatchGameResponse]]:
    if isinstance(message, pb.WatchGameResponse):
        return [(0, message)]
    if refusals := [u.error.reason for u in message.updates if u.HasField("error")]:
        raise CallFailed("Multiplex.watch", refusals[0])
    return [(update.id, update.watch) for update in message.updates if update.HasField("watch")]


async def _read_first_responses(streams: list[Any], watches: int) -> None:
    async with stall_timeout(STALL_TIMEOUT):
        while watches > 0:
            for stream in streams:
                watches -= len(_watch_responses(await stream.read()))


async def _read_to_the_end(stream: Any) -> tuple[int, int]:
    """How much news came, and how many watches saw their game end with no gap."""
    checkers: dict[int, Checker] = {}
    messages = 0
    async for message in stream:
        for number, response in _watch_responses(message):
            checkers.setdefault(number, Checker()).check(response)
            messages += 1
    return messages, sum(bool(checker.view.end_reason) for checker in checkers.values())
