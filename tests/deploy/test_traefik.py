"""What the server and its callers rely on Traefik for."""

import asyncio
import re
import time

import httpx
import pytest
import yaml

from liarsdice import Client
from liarsdice import v1 as pb
from liarsdice_server.service.rate_limit import BURST
from tests.deploy.stack import Stack
from tests.deploy.test_stack import PATIENT, play
from tests.support.programs import ROOT

PAGE = "https://play.example.com"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    origins = ["--origin", "https://www.example.com", "--origin", PAGE]
    # So slow that no allowance comes back during the tests.
    env = {"LIARSDICE_GUEST_RATE": "0.0001"}
    with Stack(tmp_path_factory.mktemp("stack"), "stack", "--memory", *origins, env=env) as stack:
        stack.wait_for("Ready for gRPC")
        yield stack


def browser(stack, source="127.0.0.1"):
    transport = httpx.HTTPTransport(local_address=source)
    service = f"http://{stack.address}/liarsdice.v1.GameService"
    return httpx.Client(base_url=service, transport=transport, timeout=120, trust_env=False)


def join_nowhere(web, **headers):
    """Tries a code that no game has, over gRPC-Web, and gives the reply."""
    message = pb.JoinGameRequest(invite_code="AAAAA-AAAAA").SerializeToString()
    frame = len(message).to_bytes(5) + message
    headers["content-type"] = "application/grpc-web+proto"
    # On a busy machine a health check can time out, and Traefik then has no replica for a moment.
    while (reply := web.post("JoinGame", content=frame, headers=headers)).status_code == 503:
        time.sleep(0.2)
    return reply


def reason(reply):
    """gRPC-Web has its trailers at the end of the body, or among the headers if that is empty."""
    trailer = re.search(rb"liarsdice-reason: (\w+)", reply.content)
    return trailer[1].decode() if trailer else reply.headers["liarsdice-reason"]


def test_a_listed_page_may_read_the_reason_and_no_other_may(stack):
    with browser(stack) as web:
        listed = join_nowhere(web, origin=PAGE)
        unlisted = join_nowhere(web, origin="https://other.example.com")
    assert reason(listed) == "INVITE_NOT_FOUND"
    assert listed.headers["access-control-allow-origin"] == PAGE
    assert "access-control-allow-origin" not in unlisted.headers


def test_the_rate_limit_goes_by_the_real_address_whatever_the_caller_claims(stack):
    with browser(stack, "127.0.0.2") as greedy, browser(stack, "127.0.0.3") as neighbour:
        for number in range(BURST + 1):
            last = join_nowhere(greedy, **{"x-forwarded-for": f"192.0.2.{number}"})
        assert reason(last) == "RATE_LIMITED"
        assert reason(join_nowhere(neighbour)) == "INVITE_NOT_FOUND"


async def test_a_game_plays_over_one_two_way_stream(stack):
    async with Client(stack.address, retry=PATIENT) as client, client.multiplex() as stream:
        created = await client.create_game([pb.Player()] * 2, rules=pb.Rules(starting_dice=1))
        seats = [stream.carry(created.seat(seat)) for seat in (1, 2)]
        await asyncio.gather(*(play(seat, lambda: None) for seat in seats))
        assert (await created.spectator().get()).state == pb.GAME_STATE_FINISHED


async def test_one_connection_holds_more_watches_than_traefik_allows_by_default(stack):
    async with Client(stack.address, retry=PATIENT) as client:
        created = await client.create_game([pb.Player()] * 2)
        watches = [created.spectator().watch() for _ in range(260)]
        updates = [await anext(watch) for watch in watches]
        for watch in watches:
            await watch.aclose()
    assert {update.view.game_id for update in updates} == {created.game_id}


def test_traefik_cuts_no_stream_and_calls_nobody():
    # Read from the file: seeing either happen would take a minute, and ten.
    settings = yaml.safe_load((ROOT / "deploy" / "traefik" / "traefik.yml").read_text())
    assert settings["global"] == {"checkNewVersion": False, "sendAnonymousUsage": False}
    timeouts = settings["entryPoints"]["games"]["transport"]["respondingTimeouts"]
    assert timeouts == {"readTimeout": 0, "writeTimeout": 0}
