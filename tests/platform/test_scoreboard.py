"""The example that docs/integration.md describes."""

import asyncio
import runpy
import sqlite3
import subprocess
import sys
from pathlib import Path

import httpx

from liarsdice import v1 as pb
from liarsdice_server.runtime.webhooks import WebhookTarget
from tests.platform.calls import KEY, WEBHOOK_KEY, WEBHOOK_SECRET, end_a_game
from tests.support.ports import free_port
from tests.support.processes import clean_environment, serving
from tests.support.waiting import WAIT_LIMIT, until

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "scoreboard.py")


def test_it_plays_a_match_and_scores_the_winner(tmp_path):
    port, env = free_port(), {"LIARSDICE_API_KEY": KEY, "LIARSDICE_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with serving(tmp_path, "--webhook-url", f"http://127.0.0.1:{port}", env=env) as server:
        run = subprocess.run(
            [sys.executable, EXAMPLE, server.address, str(port), tmp_path / "scores.db"],
            env=clean_environment(**env),
            capture_output=True,
            text=True,
            timeout=WAIT_LIMIT * 3,
        )
    assert run.stdout in ("user-17: 1\n", "user-42: 1\n", "user-99: 1\n"), run.stderr


async def test_repeats_forgeries_and_other_peoples_games_score_nothing(web_server, start_server):
    webhook = WebhookTarget(web_server.url, WEBHOOK_KEY, WAIT_LIMIT * 1000)
    server = await start_server(api_keys=(KEY,), allow_guests=True, webhook=webhook)
    await end_a_game(server.stub, None, labels={"match": "made up"})
    await until(lambda: len(web_server.requests) == 1)
    seats = [pb.Player(player_id="ann"), pb.Player(player_id="bob")]
    await end_a_game(server.stub, seats=seats, labels={"match": "ours"})
    await until(lambda: len(web_server.requests) == 2)
    guests, ours = web_server.requests

    example = runpy.run_path(EXAMPLE)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(example["SCHEMA"])
    with example["receiver"](0, database, WEBHOOK_SECRET) as results:
        results.timeout = WAIT_LIMIT

        async def deliver(headers, body):
            async with httpx.AsyncClient(
                trust_env=False, verify=False, timeout=WAIT_LIMIT
            ) as client:
                url = f"http://127.0.0.1:{results.server_port}"
                posting = client.post(url, headers=headers, content=body)
                answer, _ = await asyncio.gather(posting, asyncio.to_thread(results.handle_request))
            return answer.status_code

        assert await deliver(ours.headers, ours.body.replace(b'"ann"', b'"eve"')) == 401
        for request in guests, ours, ours:
            assert await deliver(request.headers, request.body) == 204
    assert database.execute("SELECT * FROM scores").fetchall() == [("ann", 1)]
    assert database.execute("SELECT match_id FROM results").fetchall() == [("ours",)]
    database.close()
