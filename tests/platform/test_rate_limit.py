from ipaddress import ip_address, ip_network

import grpc
import pytest

from liarsdice import count_bid
from liarsdice import v1 as pb
from liarsdice_server.app import rate_limit_for
from liarsdice_server.auth.jwt import Issuer
from liarsdice_server.config.settings import Settings
from liarsdice_server.refusal import Refusal
from liarsdice_server.service import rate_limit
from liarsdice_server.service.call import Call
from liarsdice_server.service.client_address import client_address
from liarsdice_server.tables.permissions import Guest, Login, Platform
from liarsdice_server.transport.grpc.handlers import peer_address
from liarsdice_server.transport.protobuf import PROTOBUF
from tests.platform.calls import JWT_SECRET, KEY, TWO_PEOPLE, login, outcome
from tests.support.clock import ManualClock
from tests.support.server import bearer

GUEST = Guest(may_label=True)
PROXIES = (ip_network("10.0.0.0/8"), ip_network("127.0.0.1"))
PUBLIC = Settings(listen="0.0.0.0:50051")  # nothing listens: these tests only read it


def call_from(peer, *forwarded):
    return Call(PROTOBUF, peer_address(peer), x_forwarded_for=",".join(forwarded))


def allowed(limit, caller=GUEST, peer="ipv4:192.0.2.1:1", tries=300):
    for count in range(tries):
        try:
            limit.spend(caller, call_from(peer))
        except Refusal:
            return count
    return tries


def test_a_burst_of_200_and_then_five_a_second():
    clock = ManualClock()
    limit, start = rate_limit_for(PUBLIC, clock), clock.now()
    assert allowed(limit) == 200
    for milliseconds, expected in (199, 0), (201, 1), (1201, 5), (10**9, 200), (0, 0):
        clock.set(start + milliseconds)
        assert allowed(limit) == expected


def test_which_callers_share_a_bucket():
    limit = rate_limit_for(PUBLIC, ManualClock())
    assert allowed(limit, peer="ipv6:%5B2001:db8:0:1::1%5D:1") == 200
    assert allowed(limit, peer="ipv6:%5B2001:db8:0:1:ffff::2%5D:2") == 0
    assert allowed(limit, peer="ipv6:%5B2001:db8:0:2::1%5D:1") == 200
    assert allowed(limit, peer="ipv4:192.0.2.1:1") == 200
    assert allowed(limit, peer="ipv6:%5B::ffff:192.0.2.1%5D:2") == 0
    assert allowed(limit, peer="ipv6:%5B::ffff:192.0.2.2%5D:2") == 200
    assert allowed(limit, Login("ann", 0)) == allowed(limit, Login("bob", 0)) == 200
    assert allowed(limit, Login("ann", 1), "ipv4:192.0.2.9:1") == 0
    assert allowed(limit, Platform()) == 300


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (Settings(), 300),
        (Settings(listen="localhost:1"), 300),
        (Settings(listen="[::1]:1"), 300),
        (Settings(listen="0.0.0.0:1", guest_rate=0), 300),
        (Settings(listen="[::]:1"), 200),
        (Settings(http_listen="127.0.0.1:1"), 300),
        (Settings(http_listen="0.0.0.0:1"), 200),
        (Settings(trusted_proxies=PROXIES), 200),
    ],
)
def test_when_the_limit_is_off(settings, expected):
    assert allowed(rate_limit_for(settings, ManualClock())) == expected


def test_the_least_recently_used_bucket_is_evicted(monkeypatch):
    monkeypatch.setattr(rate_limit, "MAX_BUCKETS", 3)
    limit = rate_limit_for(PUBLIC, ManualClock())
    assert allowed(limit) == allowed(limit, Login("silent", 0)) == 200
    for number in range(10):
        assert allowed(limit) == 0
        allowed(limit, Login(str(number), 0), tries=1)
    assert allowed(limit, Login("silent", 0)) == 200


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", ["198.51.100.1"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.1"], "198.51.100.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.1,10.0.0.2"], "198.51.100.1"),
        ("10.0.0.1", ["10.0.0.3", "198.51.100.1"], "198.51.100.1"),
        ("10.0.0.1", ["198.51.100.1:4000"], "198.51.100.1"),
        ("10.0.0.1", ["[2001:db8::1]:4000"], "2001:db8::1"),
        ("10.0.0.1", ["2001:db8::1, ::ffff:10.0.0.2"], "2001:db8::1"),
        ("10.0.0.1", ["198.51.100.1, unknown"], "10.0.0.1"),
        ("10.0.0.1", ["[]"], "10.0.0.1"),
    ],
)
def test_x_forwarded_for_is_used_only_as_far_as_proxies_are_trusted(peer, forwarded, expected):
    call = call_from(f"ipv4:{peer}:1", *forwarded)
    assert client_address(call.peer, call.x_forwarded_for, PROXIES) == ip_address(expected)
    assert client_address(call.peer, call.x_forwarded_for, ()) == ip_address(peer)


async def test_at_the_limit_running_games_continue(start_server, monkeypatch):
    monkeypatch.setattr(rate_limit, "BURST", 5)
    issuer = Issuer(secret=JWT_SECRET.encode())
    server = await start_server(
        trusted_proxies=PROXIES, api_keys=(KEY,), issuer=issuer, allow_guests=True
    )
    stub, lobby = server.stub, pb.CreateGameRequest(open_seats=2)

    def by(credential=None, address="198.51.100.1"):
        return {"metadata": (*bearer(credential), ("x-forwarded-for", address))}

    created = await stub.CreateGame(TWO_PEOPLE, **by())
    game_id, token = created.view.game_id, created.seat_tokens[0].token
    guess = pb.JoinGameRequest(invite_code="22222222")
    limited_calls = [
        (stub.JoinGame, guess, None, "INVITE_NOT_FOUND"),
        (stub.JoinGame, guess, "no-such-key", "BAD_CREDENTIAL"),
        (stub.QuickMatch, pb.QuickMatchRequest(), None, "OK"),
        (stub.Rematch, pb.RematchRequest(game_id=game_id), token, "GAME_NOT_OVER"),
    ]
    for rpc, request, credential, expected in limited_calls:
        assert await outcome(rpc(request, **by(credential))) == expected
    for rpc, request, credential, _ in limited_calls:
        assert await outcome(rpc(request, **by(credential))) == "RATE_LIMITED"
    with pytest.raises(grpc.aio.AioRpcError) as refused:
        await stub.CreateGame(lobby, **by())
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED

    bid = pb.SubmitBidRequest(game_id=game_id, turn_number=1, bid=count_bid(2, 3))
    assert await outcome(stub.SubmitBid(bid, **by(token))) == "OK"
    for other in by(KEY), by(login()), by(address="198.51.100.2"):
        assert await outcome(stub.CreateGame(lobby, **other)) == "OK"
    await server.advance(int(refused.value.trailing_metadata()["liarsdice-retry-after-ms"]) / 1000)
    assert await outcome(stub.CreateGame(lobby, **by())) == "OK"
    assert await outcome(stub.CreateGame(lobby, **by())) == "RATE_LIMITED"
