"""Every fault in turn while games run, and then the reckoning."""

import asyncio
import os
from collections import Counter
from unittest import mock

from google.protobuf.json_format import ParseDict

from liarsdice import v1 as pb
from tests.faults.deployment import SECRETS, Fleet
from tests.faults.players import Crowd, client_of
from tests.faults.results import results_at
from tests.support.waiting import until
from tests.support.web_server import WebServer

# gRPC would take a list of addresses to a proxy.
NO_PROXY = dict.fromkeys(("grpc_proxy", "http_proxy", "https_proxy"), "")


async def go_through(folder, *, tables, rounds, pause, turn_limit=None):
    """Gives figures about the run. `pause` and `turn_limit` are in seconds."""
    timing = pb.Timing(
        turn_limit=turn_limit and {"seconds": turn_limit},
        on_timeout=pb.ON_TIMEOUT_FORFEIT,
        bot_delay={"nanos": 20_000_000},
        reveal_pause={},
    )
    with mock.patch.dict(os.environ, NO_PROXY):
        async with WebServer() as web_server, Fleet(folder, web_server.url) as fleet:
            crowd = Crowd(fleet.addresses, tables, timing)
            faults = [
                lambda: fleet.kill_a_replica(while_dead=crowd.carry_on),
                fleet.restart_each_replica,
                fleet.crash_valkey,
                lambda: fleet.pause_valkey(pause),
                fleet.cut_pubsub,
            ]
            async with asyncio.TaskGroup() as group:
                group.create_task(crowd.play())
                await crowd.carry_on()
                for fault in faults * rounds:
                    await fault()
                    await crowd.carry_on()
                crowd.going_home = True
            await until(
                lambda: {seen.game_id for seen in crowd.games} <= set(results_at(web_server))
            )
            figures = await _check_games(fleet, crowd, results_at(web_server))
    _check_logs(fleet)
    return {**figures, "slowest refusal": fleet.slowest_refusal}


async def _check_games(fleet, crowd, results):
    figures = Counter(games=len(crowd.games))
    async with client_of(fleet.addresses) as client:
        views = {view.game_id: view async for view in client.list_games()}
        assert set(views) == {seen.game_id for seen in crowd.games}, "a game was lost or made twice"
        for seen in crowd.games:
            view, log = views[seen.game_id], await client.game(seen.game_id).events()
            assert view.end_reason == pb.END_REASON_LAST_STANDING
            assert {seat.out_reason for seat in view.seats if seat.out} == {pb.OUT_REASON_LOST}
            assert [event.revision for event in log] == list(range(1, view.revision + 1))
            assert seen.watched == (log, log), "a watch had a gap"
            moves = [event for event in log if event.actor == pb.ACTOR_PLAYER]
            acknowledged = sorted(seen.acknowledged, key=lambda event: event.revision)
            assert moves == acknowledged, "a move was lost, or applied twice"
            for record in results[seen.game_id]:
                assert [ParseDict(event, pb.Event()) for event in record["events"]] == log
            kinds = Counter(event.WhichOneof("kind") for event in moves)
            figures["moves"] += kinds["bid_placed"] + kinds["cups_revealed"]
            figures["clocks restarted"] += sum(event.HasField("clock_restarted") for event in log)
            figures["results sent twice"] += len(results[seen.game_id]) > 1
    return figures


def _check_logs(fleet):
    for replica in fleet.processes:
        text = replica.log_text()
        assert "Traceback" not in text, text
        assert not any(secret in text for secret in SECRETS.values())
    served = {replica.address for replica in fleet.processes if replica.log_lines("game created")}
    assert served == set(fleet.addresses)
