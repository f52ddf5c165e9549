import asyncio
import json
from itertools import pairwise

import pytest
import typer
from standardwebhooks import Webhook, WebhookVerificationError
from typer.testing import CliRunner

from liarsdice import v1 as pb
from liarsdice_server.cli.verify import verify
from liarsdice_server.runtime.webhooks import Receiver
from liarsdice_server.store.location import make_store
from liarsdice_server.tables import index
from liarsdice_server.tables.policy import DAY, HOUR
from tests.platform.calls import KEY, WEBHOOK_KEY, WEBHOOK_SECRET, end_a_game
from tests.support.ports import free_port
from tests.support.server import PATIENCE, bearer, running_rig, until


@pytest.fixture
def start(site, start_rig):
    def starting(url=site.url, timeout=PATIENCE * 1000, **more):
        receiver = Receiver(url, WEBHOOK_KEY, timeout)
        return start_rig(api_keys=(KEY,), receiver=receiver, **more)

    return starting


def opened(visit):
    return Webhook(WEBHOOK_SECRET).verify(visit.body, visit.headers)


def attempts(rig, outcome):
    registry = rig.server.host.metrics.registry
    return registry.get_sample_value("liarsdice_webhook_attempts_total", {"outcome": outcome})


async def attempted(rig, after=0):
    await rig.jump(after)
    await rig.server.host.webhooks.finish()
    await rig.settle()


async def test_a_result_is_signed_and_holds_the_record_that_verify_reads(site, start, tmp_path):
    rig = await start()
    bots = [pb.Player(player_id=f"é{n}", bot_level=pb.BOT_LEVEL_EASY) for n in range(3)]
    wish = pb.CreateGameRequest(seats=bots, labels={"match": '"ü"\n'}, seed="results")
    created = await rig.stub.CreateGame(wish, metadata=bearer(KEY))
    game_id = created.view.game_id
    while not (await rig.store.load(game_id)).ending:
        await rig.advance(1)
    await attempted(rig)

    [visit] = site.visits
    message = opened(visit)
    view, events = message["data"]["view"], message["data"]["events"]
    assert (message["type"], message["timestamp"]) == ("game.ended", view["endTime"])
    assert visit.headers["content-type"] == "application/json"
    assert (view["gameId"], view["platformGame"]) == (game_id, True)
    assert (view["labels"], view["endReason"]) == (dict(wish.labels), "END_REASON_LAST_STANDING")
    assert sorted(seat["place"] for seat in view["seats"]) == [1, 2, 3]
    assert [seat.get("outReason") for seat in view["seats"]].count("OUT_REASON_LOST") == 2
    assert [event["revision"] for event in events] == list(range(1, view["revision"] + 1))
    assert b"ldt_" not in visit.body
    with pytest.raises(WebhookVerificationError):
        Webhook(WEBHOOK_SECRET).verify(visit.body + b" ", visit.headers)

    (tmp_path / "result.json").write_bytes(visit.body)
    app = typer.Typer()
    app.command()(verify)
    commitment = ["--commitment", created.view.fairness.commitment]
    checked = CliRunner().invoke(app, [str(tmp_path / "result.json"), *commitment])
    assert (checked.exit_code, checked.output[:3]) == (0, "OK:")


async def test_a_receiver_fails_hangs_and_recovers(site, start, each_store):
    rig = await start()
    site.status = 500
    game_id = await end_a_game(rig.stub)
    await attempted(rig)
    await attempted(rig, after=1.999)
    assert len(site.visits) == 1
    site.status = 307
    await attempted(rig, after=0.3)

    site.answering.clear()
    await rig.jump(5)
    await until(lambda: len(site.visits) == 3)
    site.status = None
    site.answering.set()
    await attempted(rig)

    site.status = 204
    await attempted(rig, after=10)
    await attempted(rig, after=1000)
    assert [visit.target for visit in site.visits] == ["/here"] * 4
    assert len({(visit.headers["webhook-id"], visit.body) for visit in site.visits}) == 1
    assert all(opened(visit)["data"]["view"]["gameId"] == game_id for visit in site.visits)
    assert (attempts(rig, "failed"), attempts(rig, "delivered")) == (3, 1)
    assert await rig.store.shelf(index.UNPOSTED, "", 1) == []


async def test_a_hanging_receiver_delays_no_game_and_loses_no_result(site, start):
    rig = await start()
    site.answering.clear()
    games = {await end_a_game(rig.stub) for _ in range(40)}  # more than are posted at once
    bots = pb.CreateGameRequest(seats=[pb.Player(bot_level=pb.BOT_LEVEL_EASY)] * 2)
    view = (await rig.stub.CreateGame(bots, metadata=bearer(KEY))).view
    await rig.advance(5)
    assert (await rig.store.load(view.game_id)).revision > view.revision
    assert await rig.store.count(index.UNPOSTED) == 40
    site.answering.set()
    await attempted(rig)
    assert sorted(opened(visit)["data"]["view"]["gameId"] for visit in site.visits) == sorted(games)
    assert len({visit.headers["webhook-id"] for visit in site.visits}) == 40


async def test_an_attempt_that_is_never_answered_times_out(site, start, logged):
    site.answering.clear()
    rig = await start(timeout=50)
    await end_a_game(rig.stub)
    await attempted(rig)
    assert [line["cause"] for line in logged if "cause" in line] == ["no answer in time"]


async def test_it_backs_off_for_a_day_and_then_gives_up(start, logged):
    rig = await start(f"http://me:hush@127.0.0.1:{free_port()}/hush?hush", keep_ended=0)
    game_id, times = await end_a_game(rig.stub), [rig.clock.now()]
    await attempted(rig)
    while table := await rig.store.load(game_id):
        times.append(table.post.next_at)
        await attempted(rig, after=(times[-1] - rig.clock.now()) / 1000)

    waits = [later - earlier for earlier, later in pairwise(times)]
    assert 2000 <= waits[0] <= 2200
    assert waits[:-1] == sorted(waits[:-1])
    assert max(waits) <= 1.1 * HOUR
    assert sum(waits) == DAY
    assert (attempts(rig, "failed"), attempts(rig, "given_up")) == (len(waits), 1)
    [last] = [line for line in logged if line["log_level"] == "error"]
    assert (last["event"], last["game_id"]) == ("gave up posting a result", game_id)
    assert "hush" not in json.dumps(logged)


async def test_aborted_and_idle_games_and_those_of_guests_are_posted_too(site, start):
    rig = await start(allow_guests=True)
    lobby = pb.CreateGameRequest(open_seats=2)
    await end_a_game(rig.stub, None, labels={"match": "made up"})
    game_id = (await rig.stub.CreateGame(lobby, metadata=bearer(KEY))).view.game_id
    await rig.stub.AbortGame(pb.AbortGameRequest(game_id=game_id), metadata=bearer(KEY))
    await rig.stub.CreateGame(lobby, metadata=bearer(KEY))
    await attempted(rig)
    await attempted(rig, after=3600)
    views = [opened(visit)["data"]["view"] for visit in site.visits]
    assert sorted((view["endReason"], view.get("platformGame")) for view in views) == [
        ("END_REASON_ABORTED", True),
        ("END_REASON_IDLE", True),
        ("END_REASON_LAST_STANDING", None),
    ]


async def test_another_replica_posts_what_a_stopped_one_could_not(site, start, valkey):
    site.status = 503
    receiver = Receiver(site.url, WEBHOOK_KEY, PATIENCE * 1000)
    async with running_rig(store=make_store(valkey), receiver=receiver) as first:
        await end_a_game(first.stub, None)
        await attempted(first)
    site.status = 200
    second = await start(store=make_store(valkey), clock=first.clock)

    async def delivered():
        await attempted(second, after=2)
        return attempts(second, "delivered")

    await until(delivered)
    assert site.visits[0].headers["webhook-id"] == site.visits[1].headers["webhook-id"]


async def test_a_stop_waits_for_a_post_under_way(site, start):
    rig = await start(grace=PATIENCE * 1000)
    site.answering.clear()
    await end_a_game(rig.stub)
    await until(lambda: site.visits)
    stopping = asyncio.create_task(rig.server.stop())
    done, _ = await asyncio.wait([stopping], timeout=0.2)
    site.answering.set()
    await stopping
    assert not done
    assert attempts(rig, "delivered") == 1


async def test_a_proxy_in_the_environment_is_not_used_for_loopback(site, start, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    rig = await start()
    await end_a_game(rig.stub)
    await attempted(rig)
    assert attempts(rig, "delivered") == 1
