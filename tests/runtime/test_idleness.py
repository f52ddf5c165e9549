"""Which games are aborted as idle, when, and how long an ended one is kept."""

import pytest

from liarsdice import v1 as pb
from liarsdice_server.tables.policy import SECOND
from tests.support.games import ONE_DIE, create, joined_game, people
from tests.support.transports import call, refused

BOT = pb.Player(bot_level=pb.BOT_LEVEL_MEDIUM)
TIMED = {"turn_limit": {"seconds": 2}}
FORFEITS = TIMED | {"on_timeout": pb.ON_TIMEOUT_FORFEIT}
SLOW_BOTS = {"bot_delay": {"seconds": 60}}
DAY = 86_400


@pytest.fixture
async def server(start_server):
    return await start_server(idle_timeout=3 * SECOND)


async def play_as(game, seat):
    """Only this seat moves, each time at the last moment. Returns the last view."""
    while not (view := await game.view()).end_reason and not view.seats[seat - 1].out_reason:
        now = game.server.clock.now()
        if view.turn.seat == seat:
            await game.server.advance((view.turn.deadline.ToMilliseconds() - now - 1) / 1000)
            await game.play()
        else:
            await game.server.advance((game.server.app.scheduler.next_time - now) / 1000)
    return view


@pytest.mark.parametrize("seats", [3, 20])
async def test_the_one_who_moved_wins_when_the_others_forfeit(server, seats):
    game = await create(server, seats, timing=FORFEITS)
    await game.bid(1, 1, 2)
    view = await play_as(game, 1)
    assert (view.end_reason, view.winner_seat) == (pb.END_REASON_LAST_STANDING, 1)


@pytest.mark.parametrize(
    ("others", "timing"),
    [
        (people(4), TIMED),
        (people(1), TIMED | {"reveal_pause": {"seconds": 60}}),
        (people(1), FORFEITS | {"reveal_pause": {"seconds": 60}}),
        ([BOT, BOT], TIMED | SLOW_BOTS),
        ([BOT, BOT], FORFEITS | SLOW_BOTS),
    ],
    ids=["stand-ins", "reveals", "reveals-forfeit", "bots", "bots-forfeit"],
)
async def test_a_game_goes_on_while_one_person_keeps_moving(server, others, timing):
    rules = pb.Rules(starting_dice=2)
    game = await create(server, [pb.Player(), *others], rules=rules, timing=timing)
    view = await play_as(game, 1)
    assert view.end_reason != pb.END_REASON_IDLE
    assert view.seats[0].out_reason in (0, pb.OUT_REASON_LOST)


async def test_a_staller_forfeits_to_a_bot(server):
    game = await create(server, [BOT, pb.Player()], timing=FORFEITS | SLOW_BOTS)
    await server.advance(62)
    assert (await game.view()).winner_seat == 1


async def test_a_deserted_game_ends_when_the_last_person_misses_a_deadline(server):
    game = await create(server, 4, timing=TIMED | {"reveal_pause": {}})
    await server.advance(7.999)
    assert (await game.view()).turn.deadline.ToMilliseconds() == server.clock.now() + 1
    await server.advance(0.001)
    assert (await game.view()).end_reason == pb.END_REASON_IDLE


@pytest.mark.parametrize("reclaims", [False, True])
async def test_the_last_deadline_of_a_deserted_game_holds_for_an_away_seat(start_server, reclaims):
    server = await start_server(idle_timeout=20 * SECOND)
    timing = TIMED | {"reveal_pause": {}}
    game = await create(server, rules=pb.Rules(starting_dice=10), timing=timing)
    await server.advance(20)
    view = await game.view()
    assert all(seat.away for seat in view.seats)
    assert view.turn.deadline.ToMilliseconds() == server.clock.now() + 1000
    await server.advance(0.999)
    assert await game.view() == view
    if reclaims:
        await game.call(3 - view.turn.seat, pb.ReclaimSeatRequest)
    await server.advance(0.001)
    assert (await game.view()).end_reason == (0 if reclaims else pb.END_REASON_IDLE)


async def test_bots_finish_the_game_of_a_person_who_played_and_lost(server):
    cups = {seat: [2] for seat in range(1, 5)}
    seats = [pb.Player(), pb.Player(), BOT, BOT]
    game = await create(server, seats, rules=ONE_DIE, timing=TIMED | SLOW_BOTS, cups=cups)
    await game.bid(1, 4, 6)
    await game.liar(2)
    await game.leave(2)
    await server.advance(1800)
    assert (await game.view()).end_reason == pb.END_REASON_LAST_STANDING


async def test_bots_that_everybody_walked_out_on_get_one_idle_timeout(server):
    game = await create(server, [pb.Player(), BOT, BOT], timing=FORFEITS | SLOW_BOTS)
    await server.advance(2 + 3.999)
    assert (await game.view()).state == pb.GAME_STATE_PLAYING
    await server.advance(0.001)
    assert (await game.view()).end_reason == pb.END_REASON_IDLE


async def test_a_quick_match_waits_for_the_fill_time_that_it_shows(start_server):
    server = await start_server(idle_timeout=SECOND, quick_match_turn_limit=2 * SECOND)
    game = joined_game(server, await call(server, pb.QuickMatchRequest()))
    await server.advance(19.999)
    assert (await game.view()).fill_time.ToMilliseconds() == server.clock.now() + 1
    await server.advance(0.001)
    assert (await game.view()).state == pb.GAME_STATE_PLAYING


@pytest.mark.parametrize(("limit", "kept"), [(DAY, 2 * DAY), (60, 3600)])
async def test_an_ended_game_is_kept_for_two_turn_limits_if_that_is_longer(server, limit, kept):
    game = await create(server, timing={"turn_limit": {"seconds": limit}})
    await game.leave(1)
    await server.advance(kept - 0.001)
    assert (await game.view()).winner_seat == 2
    await server.advance(0.001)
    with refused("GAME_NOT_FOUND"):
        await game.view()
