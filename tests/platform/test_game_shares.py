"""No caller can take the store from the others, nor all of them from the platform."""

import asyncio
from collections import Counter

import pytest
from structlog.testing import capture_logs

from liarsdice import v1 as pb
from liarsdice_server.auth.jwt import Issuer
from liarsdice_server.store.factory import make_store
from tests.platform.calls import JWT_SECRET, KEY, login
from tests.support.callers import EXPOSED, Caller
from tests.support.games import new_id
from tests.support.transports import Refused, refused

LOBBY = pb.CreateGameRequest(open_seats=2, timing={"turn_limit": {"seconds": 7 * 24 * 3600}})
AGAINST_A_BOT = pb.CreateGameRequest(seats=[{}, {"bot_level": pb.BOT_LEVEL_EASY}], first_seat=1)
LOGINS = {"issuer": Issuer(secret=JWT_SECRET.encode()), "allow_guests": True}
SHARED = EXPOSED | {"max_games": 20, "max_games_per_caller": 3}


async def opened_until_refused(caller, cause="CALLER_GAME_LIMIT"):
    games = []
    with refused("SERVER_FULL") as caught:
        for _ in range(21):
            games.append(await caller.call(LOBBY))
    assert caught.value.metadata["cause"] == cause
    return len(games)


async def end(caller, created):
    token = created.seat_tokens[0].token
    await caller.call(pb.LeaveGameRequest(game_id=created.view.game_id), token)
    return created


async def ended_game(caller):
    return await end(caller, await caller.call(AGAINST_A_BOT))


async def rematch(caller, created):
    request = pb.RematchRequest(game_id=created.view.game_id)
    return await caller.call(request, created.seat_tokens[0].token)


async def is_kept(server, created):
    return await server.store.load(created.view.game_id) is not None


async def test_the_limit_starts_once_the_store_is_half_full(start_server, each_store):
    server = await start_server(**SHARED, **LOGINS)
    assert await opened_until_refused(Caller(server, 1)) == 10
    assert await opened_until_refused(Caller(server, 2)) == 3
    assert await opened_until_refused(Caller(server, 1, login("ann"))) == 3
    assert await opened_until_refused(Caller(server, 3, login("ann"))) == 0


@pytest.mark.parametrize("settings", [{}, EXPOSED | {"guest_rate": 0}])
async def test_it_is_off_wherever_the_rate_limit_is(start_server, settings):
    server = await start_server(
        max_games=20, max_games_per_caller=3, api_keys=(KEY,), allow_guests=True, **settings
    )
    assert await opened_until_refused(Caller(server, 1), "TOO_MANY_GAMES") == 20


async def test_it_stops_every_way_to_open_a_game_and_nothing_else(start_server, each_store):
    server = await start_server(**SHARED)
    greedy, other = Caller(server, 1), Caller(server, 2)
    old = await ended_game(greedy)
    creating = pb.CreateGameRequest(open_seats=2, request_id=new_id())
    matching = pb.QuickMatchRequest(pool="own", request_id=new_id())
    created, matched = await greedy.call(creating), await greedy.call(matching)
    assert await opened_until_refused(greedy) == 7
    with refused("SERVER_FULL", "3 games"):
        await greedy.call(pb.QuickMatchRequest())
    with refused("SERVER_FULL", "3 games"):
        await rematch(greedy, old)

    assert (await greedy.call(creating), await greedy.call(matching)) == (created, matched)
    await other.call(pb.QuickMatchRequest())
    assert (await greedy.call(pb.QuickMatchRequest())).view.you.seat == 2
    joining = pb.JoinGameRequest(invite_code=(await other.call(LOBBY)).invite_code)
    assert (await greedy.call(joining)).view.you.seat == 1
    assert await rematch(other, old) == await rematch(greedy, old)


async def test_every_kind_of_game_counts_until_it_ends(start_server, each_store):
    server = await start_server(**SHARED)
    await opened_until_refused(Caller(server, 1))
    caller = Caller(server, 2)
    await rematch(caller, await ended_game(caller))
    await caller.call(pb.QuickMatchRequest())
    running = await caller.call(AGAINST_A_BOT)
    assert await opened_until_refused(caller) == 0
    await end(caller, running)
    assert await opened_until_refused(caller) == 1


async def test_a_logged_in_players_token_opens_a_rematch_as_that_player(start_server):
    server = await start_server(**SHARED, **LOGINS)
    ann = Caller(server, 1, login("ann"))
    old = await ended_game(ann)
    await opened_until_refused(ann)
    with refused("SERVER_FULL"):
        await rematch(Caller(server, 2), old)


@pytest.mark.parametrize("replicas", [1, 2])
async def test_many_calls_at_once_gain_at_most_a_game_for_each_extra_replica(
    start_server, valkey, replicas
):
    servers = [await start_server(store=make_store(valkey), **SHARED) for _ in range(replicas)]
    for number, share in (1, 10), (2, 3):
        calls = [Caller(server, number).call(LOBBY) for server in servers * 20]
        results = await asyncio.gather(*calls, return_exceptions=True)
        counts = Counter(r.metadata["cause"] if isinstance(r, Refused) else "OK" for r in results)
        assert counts.keys() == {"OK", "CALLER_GAME_LIMIT"}
        assert share <= counts["OK"] < share + replicas


async def test_replicas_see_a_callers_games_at_once(start_server, valkey):
    here, there = [await start_server(store=make_store(valkey), **SHARED) for _ in range(2)]
    first = await Caller(there, 1).call(AGAINST_A_BOT)
    assert await opened_until_refused(Caller(here, 1)) == 9
    assert await opened_until_refused(Caller(there, 1)) == 0
    assert await is_kept(here, first)


async def test_twins_that_race_for_a_callers_last_game_both_get_it(start_server, valkey):
    servers = [await start_server(store=make_store(valkey), **SHARED) for _ in range(2)]
    for _ in range(9):
        await Caller(servers[0], 1).call(LOBBY)
    request = pb.CreateGameRequest(open_seats=2, request_id=new_id())
    first, *twins = await asyncio.gather(*(Caller(s, 1).call(request) for s in servers * 4))
    assert twins == [first] * 7


async def test_the_last_tenth_of_the_store_is_the_platforms(start_server, each_store):
    server = await start_server(**SHARED, api_keys=(KEY,), allow_guests=True)
    platform = Caller(server, 1, KEY)
    await ended_game(platform)  # which is no obstacle, since it can be deleted
    for number in range(18):
        await Caller(server, number).call(LOBBY)
    assert await opened_until_refused(Caller(server, 99), "TOO_MANY_GAMES") == 0
    assert await opened_until_refused(platform, "TOO_MANY_GAMES") == 2


async def test_the_platform_has_no_limit_and_without_one_nothing_is_set_aside(start_server):
    server = await start_server(**SHARED, api_keys=(KEY,))
    assert await opened_until_refused(Caller(server, 1, KEY), "TOO_MANY_GAMES") == 20
    server = await start_server(**SHARED)
    for number in range(20):
        await Caller(server, number).call(LOBBY)
    assert await opened_until_refused(Caller(server, 99), "TOO_MANY_GAMES") == 0


async def test_whoever_has_the_most_ended_games_loses_them_first(start_server, each_store):
    server = await start_server(**SHARED)

    async def play(number):
        await server.advance(1)
        return await ended_game(Caller(server, number))

    modest = [await play(1) for _ in range(3)]
    flood = [await play(2) for _ in range(30)]
    assert [await is_kept(server, game) for game in flood] == [False] * 13 + [True] * 17
    for number in range(14):
        await play(10 + number)
    assert [await is_kept(server, game) for game in modest + flood[-4:]] == [
        *(True, True, True),
        *(False, True, True, True),
    ]
    await play(99)
    assert not await is_kept(server, modest[0])


async def test_who_opened_a_game_is_never_shown(start_server):
    caller = Caller(await start_server(**SHARED), 1)
    with capture_logs() as logged:
        created = await ended_game(caller)
    creator = (await caller.server.store.load(created.view.game_id)).creator
    assert creator
    for kind in pb.GetGameRequest, pb.ListEventsRequest:
        answer = await caller.call(kind(game_id=created.view.game_id), created.spectator_token)
        assert creator not in f"{answer}{created}{logged}"
