"""Retries are safe, and only one of several racing moves wins."""

import asyncio

from liarsdice import v1 as pb
from tests.support.games import ONE_DIE, count, create, kinds, new_id, people
from tests.support.transports import Refused, call, refused


async def test_one_of_fifty_racing_moves_wins(transport):
    game = await create(transport, rules=pb.Rules(starting_dice=10))
    bids = [(quantity, face) for quantity in range(1, 11) for face in range(2, 7)]
    results = await asyncio.gather(
        *(game.bid(1, *bid, turn_number=1) for bid in bids), return_exceptions=True
    )
    (winner,) = (bid for bid, result in zip(bids, results, strict=True) if result == 4)
    assert [r.reason for r in results if isinstance(r, Refused)] == ["STALE_TURN"] * 49
    assert [placed.bid for placed in (await game.view()).round.bids] == [count(*winner)]


async def test_a_spot_on_out_of_turn_races_a_bid(transport):
    game = await create(transport, 3, rules=pb.Rules(spot_on=pb.SPOT_ON_ANY_PLAYER))
    await game.bid(1, 2, 3)
    results = await asyncio.gather(
        game.bid(2, 3, 3, turn_number=2), game.spot_on(3, turn_number=2), return_exceptions=True
    )
    assert [r.reason for r in results if isinstance(r, Refused)] == ["STALE_TURN"]
    assert (await game.view()).turn.number == 3


async def test_a_retried_call_costs_one_die(transport):
    game = await create(transport)
    await game.bid(1, 1, 2)
    again = {"turn_number": 2, "request_id": "liar"}
    revisions = await asyncio.gather(*(game.liar(2, **again) for _ in range(5)))
    await game.play()
    assert {*revisions, await game.liar(2, **again)} == {6}
    assert sum(seat.dice_count for seat in (await game.view()).seats) == 9


async def test_a_retry_of_the_last_move_gets_its_events_and_the_current_view(transport):
    game = await create(transport, rules=ONE_DIE)
    bid = {"turn_number": 1, "bid": count(1, 2), "request_id": "bid"}
    placed = await game.call(1, pb.SubmitBidRequest, **bid)
    revision = await game.liar(2, request_id="liar")
    called = await game.call(2, pb.CallLiarRequest, turn_number=2, request_id="liar")
    assert kinds(called.events) == ["cups_revealed", "player_out", "game_ended"]
    assert called.view.revision == revision
    retried = await game.call(1, pb.SubmitBidRequest, **bid)
    assert (retried.events, retried.view.revision) == (placed.events, revision)


async def test_an_id_belongs_to_one_request_of_one_caller(transport):
    game = await create(transport, 3, rules=pb.Rules(variant=pb.VARIANT_PERUDO))
    await game.bid(1, 1, 2, request_id="same")
    with refused("REQUEST_ID_REUSED"):
        await game.bid(1, 1, 3, request_id="same", turn_number=1)
    await game.liar(2, request_id="same")
    with refused("REQUEST_ID_REUSED"):
        await game.spot_on(2, request_id="same", turn_number=2)


async def test_a_refused_request_does_not_use_up_its_id(transport):
    game = await create(transport)
    with refused("ILLEGAL_BID"):
        await game.bid(1, 1, 1, request_id="id")
    assert await game.bid(1, 1, 2, request_id="id") == 4


async def test_a_callers_last_sixteen_ids_are_remembered(server):
    game = await create(server, rules=pb.Rules(starting_dice=10))

    async def bid(turn):
        quantity, face = divmod(turn - 1, 5)
        seat = 2 - turn % 2
        return await game.bid(seat, quantity + 1, face + 2, turn_number=turn, request_id=str(turn))

    for turn in range(1, 33):
        await bid(turn)
    assert await bid(1) == 4
    await bid(33)
    with refused("STALE_TURN"):
        await bid(1)


async def test_a_call_with_nothing_to_do_cannot_make_a_move_conflict(server):
    game = await create(server)
    before = await server.store.load(game.id)
    await game.call(2, pb.ReclaimSeatRequest, request_id="idle")
    assert await server.store.load(game.id) == before


async def test_a_retried_creation_gives_the_same_game_and_tokens(server):
    labels = {str(number): "x" for number in range(16)}
    request = pb.CreateGameRequest(
        seats=people(2), open_seats=1, request_id=new_id(), labels=labels
    )
    first, *others = await asyncio.gather(*(call(server, request) for _ in range(8)))
    assert others == [first] * 7
    request.open_seats = 2
    with refused("REQUEST_ID_REUSED"):
        await call(server, request)


async def test_a_guests_id_must_be_a_random_uuid(platform, key):
    for request in (
        pb.CreateGameRequest(seats=people(2), request_id="1"),
        pb.QuickMatchRequest(request_id="00000000-0000-0000-0000-000000000000"),
    ):
        with refused("INVALID_FIELD", "UUID"):
            await call(platform, request)
        assert (await call(platform, request, key)).view.game_id
    assert await create(platform, request_id=new_id().upper())


async def test_a_guest_cannot_replay_the_platforms_id(platform, key):
    request = pb.CreateGameRequest(seats=people(2), request_id=new_id())
    theirs = await call(platform, request, key)
    assert (await call(platform, request)).view.game_id != theirs.view.game_id


async def test_a_retry_never_gives_a_later_token_or_its_cup(platform, key):
    creation, joining = {"request_id": new_id(), "open_seats": 1}, {"request_id": new_id()}
    game = await create(platform, 1, **creation)
    await game.join(**joining)
    for seat in (1, 2):
        await call(platform, pb.RotateSeatTokenRequest(game_id=game.id, seat=seat), key)
    assert (await create(platform, 1, **creation)).tokens[1] == game.tokens[1]
    joined = await call(platform, pb.JoinGameRequest(invite_code=game.invite_code, **joining))
    assert joined.token == game.tokens[2]
    assert not joined.view.HasField("you")


async def test_leaving_a_lobby_can_be_retried_unless_it_revoked_the_credential(platform, key):
    seats = [pb.Player(player_id="ann"), pb.Player()]
    game = await create(platform, seats, open_seats=1, credential=key)
    request = pb.LeaveGameRequest(game_id=game.id, as_player_id="ann", request_id="bye")
    assert await call(platform, request, key) == await call(platform, request, key)
    await game.leave(2, request_id="bye")
    with refused("BAD_CREDENTIAL"):
        await game.leave(2, request_id="bye")
