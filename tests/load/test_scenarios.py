"""The load test's games, on a real server."""

import asyncio
from contextlib import closing
from itertools import cycle

import grpc
import pytest

from benchmarks.driver import create, sit_down
from liarsdice import v1 as pb
from liarsdice_server.runtime.clock import Clock
from loadtests.connections import OPTIONS, CallFailed, Line, MultiplexLine
from loadtests.scenarios import Club
from loadtests.stats import SEEN, Fault, Ledger
from loadtests.table import Table
from tests.support.waiting import WAIT_LIMIT

HOUR = 3_600_000
KEY = "a-key-for-the-load-test"


@pytest.fixture(params=[Line, MultiplexLine])
async def connect(request):
    lines = []

    def connect(server):
        lines.append(request.param(grpc.aio.insecure_channel(server.address, OPTIONS), Ledger()))
        return lines[-1]

    yield connect
    for line in lines:
        await line.close()


@pytest.mark.parametrize(
    "scenario", ["friends", "against_bots", "quick_match", "spectators", "bad_network"]
)
async def test_each_kind_of_user_plays_to_the_end_with_a_key(start_server, connect, scenario):
    server = await start_server(
        api_keys=(KEY,), clock=Clock(), quick_match_turn_limit=HOUR, quick_match_fill=HOUR
    )
    line = connect(server)
    await getattr(Club(cycle([line]), line.ledger, (0, 0), WAIT_LIMIT, KEY), scenario)()
    entries = line.ledger.collect()
    assert not [entry for entry in entries if entry.error]
    assert any(entry.name == SEEN for entry in entries)


async def test_a_refused_call_is_a_failure_under_its_name(start_server, connect):
    line = connect(await start_server(api_keys=(KEY,)))
    with pytest.raises(CallFailed, match="CreateGame failed: BAD_CREDENTIAL"):
        await Club(cycle([line]), line.ledger, (0, 0), WAIT_LIMIT).friends()
    assert [(e.name, e.error) for e in line.ledger.collect()] == [("CreateGame", "BAD_CREDENTIAL")]


async def test_a_refused_move_is_a_failure(server, connect):
    line = connect(server)
    with closing(await sit_down(await create(line), [line] * 4)) as table:
        table.seats[table.view.turn.seat].witness.view.turn.number += 1
        with pytest.raises(CallFailed, match="STALE_TURN"):
            await table.move()


async def test_a_move_that_a_seat_never_sees_is_a_stall(server, connect):
    line = connect(server)
    with closing(await sit_down(await create(line), [line] * 4)) as table:
        table.seats[4].cut()
        table._patience = 0.05
        with pytest.raises(Fault, match="stall"):
            await table.move()
    assert SEEN not in [entry.name for entry in line.ledger.collect()]


async def test_a_bot_that_never_moves_is_a_stall(server, connect):
    line = connect(server)
    seats = [pb.Player(), pb.Player(bot_level=pb.BOT_LEVEL_EASY)]
    created = await server.stub.CreateGame(pb.CreateGameRequest(seats=seats, first_seat=2))
    with closing(await sit_down(created, [line])) as table:
        table._patience = 0.05
        with pytest.raises(Fault, match="stall"):
            await table.await_person()  # the server's clock stands still


async def test_a_failed_check_fails_the_game(server, connect):
    line = connect(server)
    with closing(await sit_down(await create(line), [line] * 4)) as table:
        table.seats[table.view.turn.seat % 4 + 1].witness.revision -= 1
        with pytest.raises(Fault, match="gap"):
            await table.move()


async def test_a_refused_watch_fails_the_game(server, connect):
    line = connect(server)
    created = await create(line)
    with closing(Table(created.view.game_id, line.ledger, WAIT_LIMIT)) as table:
        table.admit(line, "no token", seat=1)
        with pytest.raises(CallFailed, match="BAD_CREDENTIAL"):
            await table.reach(1)


async def test_a_server_that_stops_fails_the_game(server, connect):
    line = connect(server)
    with closing(await sit_down(await create(line), [line] * 4)) as table:
        stopping = asyncio.create_task(server.app.stop())
        with pytest.raises(CallFailed):
            await table.reach(table.view.revision + 1)
    await stopping
