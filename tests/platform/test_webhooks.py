import asyncio
import json
from itertools import pairwise

import pytest
from standardwebhooks import Webhook, WebhookVerificationError
from typer.testing import CliRunner

from liarsdice import v1 as pb
from liarsdice_server.cli.main import make_app
from liarsdice_server.runtime.webhooks import WebhookTarget
from liarsdice_server.store.factory import make_store
from liarsdice_server.tables import index
from liarsdice_server.tables.policy import DAY, HOUR
from tests.platform.calls import KEY, WEBHOOK_KEY, WEBHOOK_SECRET, end_a_game
from tests.support.ports import free_port
from tests.support.server import bearer, running_server
from tests.support.waiting import WAIT_LIMIT, until


@pytest.fixture
def start(web_server, start_server):
    def starting(url=web_server.url, timeout=WAIT_LIMIT * 1000, **more):
        webhook = WebhookTarget(url, WEBHOOK_KEY, timeout)
        return start_server(api_keys=(KEY,), webhook=webhook, **more)

    return starting


def verified(request):
    return Webhook(WEBHOOK_SECRET).verify(request.body, request.headers)


def attempts(server, outcome):
    registry = server.app.metrics.registry
    return registry.get_sample_value("liarsdice_webhook_attempts_total", {"outcome": outcome})


async def attempted(server, after=0):
    await server.jump(after)
    await server.app.webhooks.idle()
    await server.settle()


async def test_a_result_is_signed_and_holds_the_record_that_verify_reads(
    web_server, start, tmp_path
):
    server = await start()
    bots = [pb.Player(player_id=f"é{n}", bot_level=pb.BOT_LEVEL_EASY) for n in range(3)]
    wanted = pb.CreateGameRequest(seats=bots, labels={"match": '"ü"\n'}, seed="results")
    created = await server.stub.CreateGame(wanted, metadata=bearer(KEY))
    game_id = created.view.game_id
    while not (await server.store.load(game_id)).ending:
        await server.advance(1)
    await attempted(server)

    [request] = web_server.requests
    message = verified(request)
    view, events = message["data"]["view"], message["data"]["events"]
    assert (message["type"], message["timestamp"]) == ("game.ended", view["endTime"])
    assert request.headers["content-type"] == "application/json"
    assert (view["gameId"], view["platformGame"]) == (game_id, True)
    assert (view["labels"], view["endReason"]) == (dict(wanted.labels), "END_REASON_LAST_STANDING")
    assert sorted(seat["place"] for seat in view["seats"]) == [1, 2, 3]
    assert [seat.get("outReason") for seat in view["seats"]].count("OUT_REASON_LOST") == 2
    assert [event["revision"] for event in events] == list(range(1, view["revision"] + 1))
    assert b"ldt_" not in request.body
    with pytest.raises(WebhookVerificationError):
        Webhook(WEBHOOK_SECRET).verify(request.body + b" ", request.headers)

    (tmp_path / "result.json").write_bytes(request.body)
    app = make_app(["verify"])
    commitment = ["--commitment", created.view.fairness.commitment]
    checked = CliRunner().invoke(app, ["verify", str(tmp_path / "result.json"), *commitment])
    assert (checked.exit_code, checked.output[:3]) == (0, "OK:")


async def test_a_receiver_fails_hangs_and_recovers(web_server, start, each_store):
    server = await start()
    web_server.status = 500
    game_id = await end_a_game(server.stub)
    await attempted(server)
    await attempted(server, after=1.999)
    assert len(web_server.requests) == 1
    web_server.status = 307
    await attempted(server, after=0.3)

    web_server.answering.clear()
    await server.jump(5)
    await until(lambda: len(web_server.requests) == 3)
    web_server.status = None
    web_server.answering.set()
    await attempted(server)

    web_server.status = 204
    await attempted(server, after=10)
    await attempted(server, after=1000)
    assert [request.target for request in web_server.requests] == ["/here"] * 4
    assert (
        len({(request.headers["webhook-id"], request.body) for request in web_server.requests}) == 1
    )
    assert all(
        verified(request)["data"]["view"]["gameId"] == game_id for request in web_server.requests
    )
    assert (attempts(server, "failed"), attempts(server, "delivered")) == (3, 1)
    assert await server.store.scan(index.UNPOSTED, "", 1) == []


async def test_a_hanging_receiver_delays_no_game_and_loses_no_result(web_server, start):
    server = await start()
    web_server.answering.clear()
    games = {await end_a_game(server.stub) for _ in range(40)}  # more than are posted at once
    bots = pb.CreateGameRequest(seats=[pb.Player(bot_level=pb.BOT_LEVEL_EASY)] * 2)
    view = (await server.stub.CreateGame(bots, metadata=bearer(KEY))).view
    await server.advance(5)
    assert (await server.store.load(view.game_id)).revision > view.revision
    assert await server.store.count(index.UNPOSTED) == 40
    web_server.answering.set()
    await attempted(server)
    assert sorted(
        verified(request)["data"]["view"]["gameId"] for request in web_server.requests
    ) == sorted(games)
    assert len({request.headers["webhook-id"] for request in web_server.requests}) == 40


async def test_an_attempt_that_is_never_answered_times_out(web_server, start, logged):
    web_server.answering.clear()
    server = await start(timeout=50)
    await end_a_game(server.stub)
    await attempted(server)
    assert [line["cause"] for line in logged if "cause" in line] == ["no answer in time"]


async def test_it_backs_off_for_a_day_and_then_gives_up(start, logged):
    server = await start(f"http://me:hush@127.0.0.1:{free_port()}/hush?hush", keep_ended=0)
    game_id, times = await end_a_game(server.stub), [server.clock.now()]
    await attempted(server)
    while table := await server.store.load(game_id):
        times.append(table.delivery.next_at)
        await attempted(server, after=(times[-1] - server.clock.now()) / 1000)

    waits = [later - earlier for earlier, later in pairwise(times)]
    assert 2000 <= waits[0] <= 2200
    assert waits[:-1] == sorted(waits[:-1])
    assert max(waits) <= 1.1 * HOUR
    assert sum(waits) == DAY
    assert (attempts(server, "failed"), attempts(server, "given_up")) == (len(waits), 1)
    [last] = [line for line in logged if line["log_level"] == "error"]
    assert (last["event"], last["game_id"]) == ("gave up posting a result", game_id)
    assert "hush" not in json.dumps(logged)


async def test_aborted_and_idle_games_and_those_of_guests_are_posted_too(web_server, start):
    server = await start(allow_guests=True)
    lobby = pb.CreateGameRequest(open_seats=2)
    await end_a_game(server.stub, None, labels={"match": "made up"})
    game_id = (await server.stub.CreateGame(lobby, metadata=bearer(KEY))).view.game_id
    await server.stub.AbortGame(pb.AbortGameRequest(game_id=game_id), metadata=bearer(KEY))
    await server.stub.CreateGame(lobby, metadata=bearer(KEY))
    await attempted(server)
    await attempted(server, after=3600)
    views = [verified(request)["data"]["view"] for request in web_server.requests]
    assert sorted((view["endReason"], view.get("platformGame")) for view in views) == [
        ("END_REASON_ABORTED", True),
        ("END_REASON_IDLE", True),
        ("END_REASON_LAST_STANDING", None),
    ]


async def test_another_replica_posts_what_a_stopped_one_could_not(web_server, start, valkey):
    web_server.status = 503
    webhook = WebhookTarget(web_server.url, WEBHOOK_KEY, WAIT_LIMIT * 1000)
    async with running_server(store=make_store(valkey), webhook=webhook) as first:
        await end_a_game(first.stub, None)
        await attempted(first)
    web_server.status = 200
    second = await start(store=make_store(valkey), clock=first.clock)

    async def delivered():
        await attempted(second, after=2)
        return attempts(second, "delivered")

    await until(delivered)
    assert (
        web_server.requests[0].headers["webhook-id"] == web_server.requests[1].headers["webhook-id"]
    )


async def test_a_stop_waits_for_a_post_in_flight(web_server, start):
    server = await start(grace=WAIT_LIMIT * 1000)
    web_server.answering.clear()
    await end_a_game(server.stub)
    await until(lambda: web_server.requests)
    stopping = asyncio.create_task(server.app.stop())
    done, _ = await asyncio.wait([stopping], timeout=0.2)
    web_server.answering.set()
    await stopping
    assert not done
    assert attempts(server, "delivered") == 1


async def test_a_proxy_in_the_environment_is_not_used_for_loopback(web_server, start, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    server = await start()
    await end_a_game(server.stub)
    await attempted(server)
    assert attempts(server, "delivered") == 1
