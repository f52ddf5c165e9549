"""Whatever is sent, the answer is a success or a refusal with a reason, and never INTERNAL."""

import random

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor as Field

from liarsdice import v1 as pb
from liarsdice.v1 import service_pb2
from liarsdice_server.refusal import Reason
from liarsdice_server.runtime import feeds
from liarsdice_server.transport.grpc.status import STATUS
from tests.support.games import KEY, PERUDO, count, create, new_id, people
from tests.support.server import bearer
from tests.support.transports import Refused, as_refused, refused

METHODS = list(service_pb2.DESCRIPTOR.services_by_name["GameService"].methods)
TRIES = 120
NUMBERS = [0, 1, 2, 3, 6, 7, 21, -1, 255, 2**31 - 1, -(2**31)]
TEXTS = ["", " ", "\x00", "\u202e<b>{0}%s", "\r\nx: y", "1.00000000", "f" * 24, "\U0001f3b2" * 9000]


def good_request(name, game):
    """One that is right in every field, before a few are mutated."""
    known = {
        "game_id": game.id,
        "as_player_id": "p2",
        "request_id": new_id(),
        "turn_number": 2,
        "bid": count(3, 3),
        "bids": [count(3, 3)],
        "seats": people(2),
        "seat": 2,
        "text": "hello",
        "invite_code": game.invite_code,
    }
    request_type = getattr(pb, f"{name}Request")
    if name == "Multiplex":
        kinds = {"watch": "WatchGame", "submit_bid": "SubmitBid", "call_liar": "CallLiar"}
        return request_type(commands=[{k: good_request(m, game)} for k, m in kinds.items()])
    fields = request_type.DESCRIPTOR.fields_by_name
    return request_type(**{field: value for field, value in known.items() if field in fields})


def mutate(message, rng):
    field = rng.choice(message.DESCRIPTOR.fields)
    value = getattr(message, field.name)
    if field.message_type and field.message_type.GetOptions().map_entry:
        value[rng.choice(TEXTS)] = rng.choice(TEXTS)
    elif field.message_type and field.is_repeated:
        mutate(rng.choice(value) if value and rng.random() < 0.7 else value.add(), rng)
    elif field.message_type:
        mutate(value, rng)
    elif field.is_repeated:
        value.extend(rng.choices(NUMBERS, k=rng.choice([1, 2, 5000])))
    else:
        values = {
            Field.TYPE_STRING: TEXTS,
            Field.TYPE_BOOL: [True, False],
            Field.TYPE_INT64: [*NUMBERS, 2**63 - 1, -(2**63)],
        }
        setattr(message, field.name, rng.choice(values.get(field.type, NUMBERS)))


def corrupt(raw, rng):
    at = rng.randrange(len(raw) + 1)
    noise = rng.randbytes(rng.randint(1, 6))
    return rng.choice([raw[:at], raw[:at] + noise + raw[at + 1 :], raw + noise, raw * 2, noise])


async def send(server, method, raw, credential):
    """Whether all of it was accepted."""
    path, metadata = f"/liarsdice.v1.GameService/{method.name}", bearer(credential)
    if not method.server_streaming:
        await server.channel.unary_unary(path)(raw, metadata=metadata)
    elif not method.client_streaming:
        stream = server.channel.unary_stream(path)(raw, metadata=metadata)
        await stream.read()
        stream.cancel()
    else:
        stream = server.channel.stream_stream(path)(iter([raw]), metadata=metadata)
        if (reply := await stream.read()) is not grpc.aio.EOF:
            reasons = {u.error.reason for u in pb.MultiplexResponse.FromString(reply).updates}
            assert "INTERNAL" not in reasons
        stream.cancel()


async def game_in_play(server, lobby):
    seats = [pb.Player(player_id=f"p{seat}") for seat in (1, 2, 3)]
    settings = {"rules": PERUDO, "chat": pb.CHAT_TEXT, "listed": True}
    game = await create(server, seats, open_seats=int(lobby), credential=KEY, **settings)
    if not lobby:
        await game.bid(1, 2, 3)
    return game, await game.view(0)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
async def test_no_request_gets_internal_and_a_refused_one_changes_nothing(start_server, method):
    server = await start_server(api_keys=(KEY,), allow_guests=True)
    rng = random.Random(method.name)
    lobby = method.name in ("JoinGame", "GetLobby", "ListLobbies", "StartGame")
    game, before = await game_in_play(server, lobby)
    refusals = 0
    for _ in range(TRIES):
        request = good_request(method.name, game)
        for _ in range(rng.randint(0, 3)):
            mutate(request, rng)
        raw = request.SerializeToString()
        raw = corrupt(raw, rng) if rng.random() < 0.3 else raw
        credential = rng.choice([KEY] * 6 + [None, game.tokens[2], "ldt_", "a.b.c"])
        accepted = True
        try:
            with as_refused():
                await send(server, method, raw, credential)
        except Refused as refusal:
            assert refusal.reason not in (None, "INTERNAL"), request
            assert refusal.code == STATUS[Reason(refusal.reason)]
            assert len(refusal.message) < 300
            accepted, refusals = False, refusals + 1
        if await game.view(0) != before or (
            accepted and method.name in ("Multiplex", "RotateSeatToken")
        ):
            assert accepted
            game, before = await game_in_play(server, lobby)
    assert refusals


async def test_an_internal_error_gives_an_id_and_never_its_text(server, monkeypatch, capsys):
    def broken(*_):
        raise ValueError("the cup holds 1 2 3")

    game = await create(server)
    monkeypatch.setattr(feeds, "seat_part", broken)
    with refused("INTERNAL") as caught:
        await game.view()
    assert "cup" not in caught.value.message
    logged = capsys.readouterr()
    assert caught.value.message.split()[-1] in logged.out + logged.err
