"""Bots' pauses, deadlines, and games that expire."""

import asyncio

from liarsdice import v1 as pb
from tests.support.games import NO_PAUSES, create, kinds, people
from tests.support.transports import Refused, call, refused

BOT = pb.Player(bot_level=pb.BOT_LEVEL_MEDIUM)
TIMED = {"turn_limit": {"seconds": 30}}
FORFEITS = TIMED | {"on_timeout": pb.ON_TIMEOUT_FORFEIT}
# Any raise is safe, so nobody calls for a while.
ALL_WILD = {seat: [1] * 5 for seat in (1, 2, 3)}


async def turn_of(game):
    return (await game.view()).turn


async def test_a_bot_waits_for_its_delay_and_for_the_reveal(server):
    game = await create(server, [BOT, *people(1)], cups={1: [3] * 5, 2: [3] * 5}, seed="bot")
    await server.advance(0.999)
    assert (await turn_of(game)).seat == 1
    await server.advance(0.001)
    assert (await game.events())[-1].actor == pb.ACTOR_BOT
    await game.bid(2, 10, 3)  # true, and the bot's best move is to call it
    await server.advance(1)
    assert (await game.view()).last_reveal.changes == [pb.Change(seat=1, delta=-1)]
    await server.advance(3.999)
    assert not (await game.view()).round.bids
    await server.advance(0.001)
    assert (await game.view()).round.bids


async def test_the_view_shows_the_deadline_which_a_reveal_extends(server):
    game = await create(server, timing=TIMED)
    assert (await turn_of(game)).deadline.ToMilliseconds() == server.clock.now() + 30_000
    await server.advance(10)
    await game.bid(1, 1, 2)
    assert (await turn_of(game)).deadline.ToMilliseconds() == server.clock.now() + 30_000
    await game.liar(2)
    assert (await turn_of(game)).deadline.ToMilliseconds() == server.clock.now() + 33_000
    assert not (await turn_of(await create(server))).HasField("deadline")


async def go_away(server):
    """Seat 1 times out twice, and it is then seat 2's turn."""
    game = await create(server, 3, timing=TIMED, cups=ALL_WILD, seed="away")
    await server.advance(29.999)
    assert (await turn_of(game)).seat == 1
    await server.advance(0.001)
    assert not (await game.view()).seats[0].away
    for _ in range(2):
        await game.play(lambda moves: moves[0])
    await server.advance(30)
    return game


async def test_two_timeouts_in_a_row_make_a_seat_away_and_played_at_bot_speed(server):
    game = await go_away(server)
    assert (await game.view()).seats[0].away
    timed_out = [e for e in await game.events() if e.actor == pb.ACTOR_TIMEOUT]
    assert kinds(timed_out)[:2] == ["bid_placed", "away_changed"]
    while (await turn_of(game)).seat != 1:
        await game.play(lambda moves: moves[0])
    revision = (await game.view()).revision
    await server.advance(4)
    assert (await game.events())[revision].actor == pb.ACTOR_BOT


async def test_a_player_whose_app_was_killed_comes_back_with_only_the_token(server):
    game = await go_away(server)
    view = (await call(server, pb.GetGameRequest(), game.tokens[1])).view
    assert (view.game_id, view.you.seat, view.seats[0].away) == (game.id, 1, True)
    assert not (await game.call(1, pb.ReclaimSeatRequest)).view.seats[0].away
    assert (await game.events())[-1].away_changed == pb.AwayChanged(seat=1)
    while (await turn_of(game)).seat != 1:
        await game.play(lambda moves: moves[0])
    await server.advance(29)
    assert (await turn_of(game)).seat == 1


async def test_a_move_takes_the_seat_back(server):
    game = await go_away(server)
    while (await turn_of(game)).seat != 1:
        await game.play(lambda moves: moves[0])
    await game.play()
    assert not (await game.view()).seats[0].away


async def test_when_everyone_goes_away_stand_ins_finish_and_show_no_dice(server):
    rules = pb.Rules(variant=pb.VARIANT_CALL_MY_BLUFF)
    game = await create(server, 3, rules=rules, timing=TIMED, seed="all away")
    await server.advance(1800)
    assert (await game.view()).state == pb.GAME_STATE_FINISHED
    events = await game.events()
    assert {event.actor for event in events[3:]} == {pb.ACTOR_TIMEOUT, pb.ACTOR_BOT}
    assert not any(event.bid_placed.shown_dice for event in events)


async def test_a_table_may_forfeit_instead(server):
    game = await create(server, 3, timing=FORFEITS)
    await server.advance(30)
    seat = (await game.view()).seats[0]
    assert (seat.out_reason, seat.place) == (pb.OUT_REASON_TIMED_OUT, 3)


async def test_a_move_that_races_its_deadline_has_one_outcome(transport):
    for head_start in range(6):
        game = await create(transport, 3, timing=FORFEITS)
        moving = asyncio.create_task(game.bid(1, 1, 2, turn_number=1))
        for _ in range(head_start**3):
            await asyncio.sleep(0)
        await transport.server.jump(30)
        (result,) = await asyncio.gather(moving, return_exceptions=True)
        first, *later = (await game.events())[3:]
        if isinstance(result, Refused):
            assert (result.reason, first.player_out.seat) == ("PLAYER_OUT", 1)
        else:
            assert first.bid_placed.seat == 1
            assert 1 not in [event.player_out.seat for event in later]


async def test_a_deadline_that_is_noticed_late_forfeits_nobody(server):
    game = await create(server, timing=FORFEITS)
    await server.jump(41)
    restarted = (await game.events())[-1].clock_restarted.turn
    assert restarted == await turn_of(game)
    assert (restarted.number, restarted.deadline.ToMilliseconds()) == (
        1,
        server.clock.now() + 30_000,
    )
    await server.advance(30)
    assert (await game.view()).winner_seat == 2


async def test_only_an_outage_near_the_deadline_restarts_the_clock(server):
    timing = FORFEITS | {"turn_limit": {"seconds": 3600}}
    late = await create(server, timing=timing)
    await server.advance(100)
    early = await create(server, timing=timing)
    await server.advance(3450)
    server.app.listener.reconnected()
    await server.advance(150)
    assert (await early.view()).winner_seat == 2
    assert kinds(await late.events())[-1] == "clock_restarted"
    await server.advance(3600)
    assert (await late.view()).winner_seat == 2


async def test_an_idle_game_is_aborted_and_deleted_an_hour_later(server):
    game, lobby = await create(server), await create(server, 1, open_seats=1)
    await server.advance(1800)
    await game.bid(1, 1, 2)
    await server.advance(3599)
    assert (await lobby.view()).end_reason == pb.END_REASON_IDLE
    assert (await game.view()).state == pb.GAME_STATE_PLAYING
    await server.advance(3600)
    assert (await game.view()).end_reason == pb.END_REASON_IDLE
    await server.advance(1)
    with refused("GAME_NOT_FOUND"):
        await game.view()
    with refused("INVITE_NOT_FOUND"):
        await lobby.join()


async def test_a_slow_game_is_idle_only_after_two_turn_limits(server):
    game = await create(server, timing={"turn_limit": {"seconds": 86_400}})
    await server.advance(2 * 86_400 - 1)
    assert (await game.view()).state == pb.GAME_STATE_PLAYING
    await server.advance(1)
    assert (await game.view()).end_reason == pb.END_REASON_IDLE


async def test_bots_with_no_delay_do_not_starve_people(server):
    rules = pb.Rules(starting_dice=10)
    long_games = [
        await create(server, [BOT] * 20, rules=rules, timing=NO_PAUSES) for _ in range(10)
    ]
    assert await (await create(server)).bid(1, 1, 2)
    # Which of them gets played first depends on their ids.
    tables = await asyncio.gather(*(server.store.load(game.id) for game in long_games))
    assert any(table.state == pb.GAME_STATE_PLAYING for table in tables)


async def test_a_seed_fixes_the_dice_and_the_bots(server):
    seats = [pb.Player(bot_level=level) for level in (1, 2, 3)]
    rules = pb.Rules(starting_dice=2)
    games = [await create(server, seats, rules=rules, timing=NO_PAUSES, seed=s) for s in "aab"]
    await server.settle()
    first, same, other = [(await game.events())[1:] for game in games]
    assert first == same != other
    assert (await games[0].view()).fairness.seeded


async def test_a_seed_needs_the_flag_and_a_full_table(server, start_server):
    with refused("INVALID_FIELD", "open_seats"):
        await create(server, seed="a", open_seats=1)
    with refused("INVALID_FIELD", "--allow-seeds"):
        await create(await start_server(allow_seeds=False), seed="a")
