import asyncio
import signal

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from liarsdice import count_bid
from liarsdice import v1 as pb
from tests.platform.calls import TWO_PEOPLE, channel_to, fetch, outcome
from tests.support.games import create
from tests.support.processes import serving
from tests.support.server import bearer
from tests.support.stores import SlowStore
from tests.support.transports import refused
from tests.support.waiting import WAIT_LIMIT, until


@pytest.mark.parametrize("transport", ["unary", "multiplex"])
async def test_a_move_in_flight_is_finished_and_answered(start_server, transport):
    server = await start_server(store=SlowStore(), grace=WAIT_LIMIT * 1000)
    created = await server.stub.CreateGame(TWO_PEOPLE)
    game_id, ann = created.view.game_id, bearer(created.seat_tokens[0].token)
    watch = server.stub.WatchGame(pb.WatchGameRequest(game_id=game_id), metadata=ann)
    revision = (await watch.read()).view.revision
    bid = pb.SubmitBidRequest(game_id=game_id, turn_number=1, bid=count_bid(2, 3))
    if transport == "unary":
        move = server.stub.SubmitBid(bid, metadata=ann)
    else:
        move = server.stub.Multiplex(metadata=ann)
        await move.write(pb.MultiplexRequest(commands=[pb.Command(submit_bid=bid)]))
    await server.store.waiting.wait()

    stopping = asyncio.create_task(server.app.stop())
    assert await outcome(watch.read()) == "SHUTTING_DOWN"
    assert not stopping.done()
    server.store.go.set()
    if transport == "unary":
        assert (await move).view.revision == revision + 1
    else:
        assert (await move.read()).updates[0].ack.revision == revision + 1
        assert await outcome(move.read()) == "SHUTTING_DOWN"
    await stopping


async def test_nobody_is_timed_out_once_the_ports_are_closed(start_server):
    server = await start_server(store=SlowStore(), grace=WAIT_LIMIT * 1000)
    timing = {"turn_limit": {"seconds": 3}, "on_timeout": pb.ON_TIMEOUT_FORFEIT}
    timed, other = await create(server, timing=timing), await create(server)
    watch = await other.watch()
    await watch.next()
    in_flight = asyncio.create_task(other.bid(1, 1, 2))
    await server.store.waiting.wait()
    stopping = asyncio.create_task(server.app.stop())
    with refused("SHUTTING_DOWN"):
        await watch.next()
    await server.advance(4)
    server.store.go.set()
    await asyncio.gather(in_flight, stopping)
    assert (await server.store.load(timed.id)).ending is None


async def test_sigterm_ends_every_stream_and_exits_with_0(tmp_path):
    with serving(tmp_path, "--grace", "1h") as server:
        async with channel_to(server.address) as channel:
            stub = pb.GameServiceStub(channel)
            created = await stub.CreateGame(TWO_PEOPLE)
            watching = pb.WatchGameRequest(game_id=created.view.game_id)
            token = bearer(created.spectator_token)
            watch, stream = stub.WatchGame(watching, metadata=token), stub.Multiplex(metadata=token)
            await stream.write(pb.MultiplexRequest(commands=[pb.Command(watch=watching)]))
            health = HealthStub(channel).Watch(HealthCheckRequest())
            for call in watch, stream, health:
                await call.read()

            assert await asyncio.to_thread(server.stop) == 0
            assert (await health.read()).status == HealthCheckResponse.NOT_SERVING
            for call in watch, stream, health:
                assert await outcome(call.read()) == "SHUTTING_DOWN"
    assert server.log_lines("the memory store is lost")[0]["running_games"] == 1
    assert server.log_lines()[-1]["event"] == "stopped"


async def test_a_call_that_never_ends_does_not_outlast_the_grace(tmp_path):
    with serving(tmp_path, "--grace", "300ms") as server:
        async with channel_to(server.address) as channel:
            endless = ServerReflectionStub(channel).ServerReflectionInfo()
            await endless.write(ServerReflectionRequest(list_services=""))
            await endless.read()
            assert await asyncio.to_thread(server.stop) == 0


async def test_games_continue_during_the_drain_delay_and_ctrl_c_ends_it(tmp_path):
    flags = "--grace", "1h", "--drain-delay", "30m", "--metrics-listen", "127.0.0.1:0"
    with serving(tmp_path, *flags) as server:
        try:
            async with channel_to(server.address) as channel:
                check = HealthStub(channel).Check

                async def unready():
                    return (await fetch(server.metrics_address, "/ready")).status_code == 503

                assert not await unready()
                server.process.terminate()
                await until(unready)
                assert (await check(HealthCheckRequest())).status == HealthCheckResponse.NOT_SERVING
                alive = await check(HealthCheckRequest(service="liveness"))
                assert alive.status == HealthCheckResponse.SERVING
                assert await outcome(pb.GameServiceStub(channel).CreateGame(TWO_PEOPLE)) == "OK"
        finally:
            code = server.stop(signal.SIGINT)
    assert code == -signal.SIGINT
