"""Repeated joining and leaving spoils no lobby for anybody else, and grows nothing for ever."""

import pytest

from liarsdice import v1 as pb
from liarsdice_server.audit import Record, verify
from liarsdice_server.tables import idempotency, seats
from tests.platform.calls import KEY
from tests.support.callers import EXPOSED, Caller
from tests.support.games import create, joined_game, new_id
from tests.support.transports import refused

MATCH = pb.QuickMatchRequest(seat_count=3)


@pytest.fixture
async def server(start_server):
    return await start_server(**EXPOSED, api_keys=(KEY,), allow_guests=True)


@pytest.fixture
def small_lobbies(monkeypatch):
    monkeypatch.setattr(seats, "MAX_EVENTS", 20)


async def churn(caller, request, times):
    """Returns the ids of the games that it sat in."""
    game_ids = set()
    for _ in range(times):
        seated = await caller.call(request)
        await caller.leave(seated)
        game_ids.add(seated.view.game_id)
    return game_ids


async def test_a_pool_stays_open_even_to_the_churners_own_address(start_server):
    guest = Caller(await start_server(), 1)
    await churn(guest, MATCH, 510)
    seated = [await guest.call(MATCH) for _ in range(3)]
    assert [each.view.you.seat for each in seated] == [1, 2, 3]
    assert seated[2].view.state == pb.GAME_STATE_PLAYING


async def test_people_meet_in_a_pool_in_spite_of_a_churner(server, each_store, small_lobbies):
    ann, bob, cat, churner = (Caller(server, number) for number in range(4))
    waiting = await ann.call(MATCH)
    game_ids = await churn(churner, MATCH, 45)
    assert len(game_ids) > 2
    for game_id in game_ids:
        assert (await server.store.load(game_id)).revision <= seats.MAX_EVENTS + 2
    assert (await ann.view(waiting)).fill_time == waiting.view.fill_time
    await bob.call(MATCH)
    view = (await cat.call(MATCH)).view
    assert (view.game_id, view.state) == (waiting.view.game_id, pb.GAME_STATE_PLAYING)
    assert not any(seat.bot_level for seat in view.seats)


async def test_a_churner_does_not_put_off_the_bots(server, small_lobbies):
    ann = Caller(server, 1)
    waiting = await ann.call(MATCH)
    for _ in range(20):
        await churn(Caller(server, 2), MATCH, 1)
        await server.advance(1)
    assert (await ann.view(waiting)).state == pb.GAME_STATE_PLAYING


async def test_a_churner_who_stays_keeps_the_seat_on_asking_again(server, small_lobbies):
    platform = Caller(server, 1, KEY)
    asking = pb.QuickMatchRequest(as_player_id="ann")
    await churn(platform, asking, 9)
    seated = await platform.call(asking)
    assert seated.view.revision == seats.MAX_EVENTS
    assert await platform.call(asking) == seated
    await platform.leave(seated)
    asking.request_id = "again"
    apart = await platform.call(asking)
    assert apart.view.game_id != seated.view.game_id
    assert await platform.call(asking) == apart
    bob = await platform.call(pb.QuickMatchRequest(as_player_id="bob"))
    assert bob.view.game_id == seated.view.game_id


async def test_many_churners_only_start_a_waiting_players_game_sooner(
    server, each_store, small_lobbies
):
    game = joined_game(server, await Caller(server, 0).call(MATCH))
    for number in range(1, 25):
        await churn(Caller(server, number), MATCH, 1)
    assert [bool(seat.bot_level) for seat in (await game.view()).seats] == [False, True, True]
    await Caller(server, 0, KEY).call(pb.AbortGameRequest(game_id=game.id))
    events = await game.events()
    joined = [event for event in events if event.player_joined.seat.bot_level]
    assert [(e.revision, e.actor) for e in joined] == [(n, pb.ACTOR_SERVER) for n in (41, 42)]
    view = await game.view()
    view.ClearField("you")
    verify(Record(view, events))


async def test_an_invite_lobby_refuses_only_the_churner(server, small_lobbies):
    game = await create(server, 1, open_seats=2)
    joining = pb.JoinGameRequest(invite_code=game.invite_code)
    with refused("NOT_ALLOWED", "joined and left"):
        await churn(Caller(server, 1), joining, 11)
    await Caller(server, 2).call(joining)
    assert (await Caller(server, 3).call(joining)).view.state == pb.GAME_STATE_PLAYING


async def test_somebody_who_left_a_few_times_is_no_churner(server, monkeypatch):
    monkeypatch.setattr(seats, "MAX_EVENTS", 300)
    game = await create(server, 1, open_seats=2)
    joining, undecided = pb.JoinGameRequest(invite_code=game.invite_code), Caller(server, 2)
    await churn(undecided, joining, 2)
    with refused("NOT_ALLOWED", "joined and left"):
        await churn(Caller(server, 1), joining, 150)
    assert (await undecided.call(joining)).view.you.seat == 2


async def test_many_churners_cannot_grow_an_invite_lobby_for_ever(server, small_lobbies):
    game = await create(server, 1, open_seats=2)
    with refused("NOT_ALLOWED", "new lobby"):
        for number in range(21):
            await Caller(server, number).call(pb.JoinGameRequest(invite_code=game.invite_code))
            await game.call(1, pb.RemovePlayerRequest, seat=2)
    assert (await game.view()).revision == 2 * seats.MAX_EVENTS + 1


async def test_a_held_seat_outlasts_any_churn(server, small_lobbies):
    old = await create(server, 3)
    await old.leave(2)
    await old.leave(3)
    new = joined_game(server, await old.call(1, pb.RematchRequest))
    await new.call(1, pb.RemovePlayerRequest, seat=3)
    joining = pb.JoinGameRequest(invite_code=new.invite_code)
    with refused("NOT_ALLOWED", "new lobby"):
        for number in range(21):
            await churn(Caller(server, number), joining, 1)
    assert (await old.call(2, pb.RematchRequest)).view.you.seat == 2


@pytest.mark.parametrize("relayed", [False, True])
async def test_those_who_left_do_not_fill_the_record_with_their_request_ids(
    server, each_store, monkeypatch, relayed
):
    monkeypatch.setattr(idempotency, "MAX_SCOPES", 10)
    ann, churner = Caller(server, 1), Caller(server, 2, KEY if relayed else None)
    asking = pb.QuickMatchRequest(request_id=new_id())
    waiting = await ann.call(asking)
    for _ in range(30):
        name = "cat" if relayed else ""
        again = pb.QuickMatchRequest(request_id=new_id(), as_player_id=name)
        seated = await churner.call(again)
        assert await churner.call(again) == seated
        await churner.leave(seated, request_id=new_id())
        assert len((await server.store.load(waiting.view.game_id)).idempotency) <= 12
    assert (await ann.call(asking)).token == waiting.token


async def test_repeating_a_call_in_a_running_game_stores_a_bounded_amount(server, monkeypatch):
    monkeypatch.setattr(idempotency, "MAX_SCOPES", 10)
    game = await create(server, [pb.Player(player_id="ann")], open_seats=1, credential=KEY)
    await game.join()
    platform, at = Caller(server, 1, KEY), {"game_id": game.id}

    async def stored_after_repeats():
        for _ in range(idempotency.RECORDS_PER_SCOPE):
            for request in (
                pb.JoinGameRequest(invite_code=game.invite_code, as_player_id="ann"),
                pb.ReclaimSeatRequest(**at, as_player_id="ann"),
                pb.RotateSeatTokenRequest(**at, seat=1),
            ):
                request.request_id = new_id()
                await platform.call(request)
        table = await server.store.load(game.id)
        return table.revision, sum(map(len, table.idempotency.values()))

    assert await stored_after_repeats() == await stored_after_repeats()
