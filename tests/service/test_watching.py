"""Watching has no gaps."""

import asyncio

from liarsdice import v1 as pb
from tests.service.routes import GRPC_ONLY, WITH_POLLING, also_by_polling, over
from tests.support.games import NO_PAUSES, ONE_DIE, create, kinds
from tests.support.server import bearer
from tests.support.transports import narrow_channel, refused
from tests.support.waiting import until

BOTS = [pb.Player(bot_level=pb.BOT_LEVEL_EASY)] * 12


@also_by_polling
async def test_a_watch_gives_the_view_and_then_each_event(transport):
    game = await create(transport, rules=ONE_DIE)
    watch = await game.watch(2)
    first = await watch.next()
    assert (first.view, list(first.events)) == (await game.view(2), [])
    assert first.server_time.ToMilliseconds() == transport.server.clock.now()
    await game.bid(1, 1, 2)
    update = await watch.next()
    assert (kinds(update.events), update.view) == (["bid_placed"], await game.view(2))
    await game.liar(2)
    (last,) = await watch.rest()
    assert (list(last.events), last.view) == ((await game.events())[4:], await game.view(2))


@also_by_polling
async def test_a_watch_cut_after_every_message_misses_and_repeats_nothing(transport):
    game = await create(transport, 3, rules=pb.Rules(starting_dice=2))
    seen, playing = [], True
    while playing:
        playing = await game.play() and await game.play()
        watch = await game.watch(1, after_revision=len(seen))
        seen += (await watch.next()).events
        await watch.stop()
    assert seen == await game.events()
    assert [event.revision for event in seen] == list(range(1, len(seen) + 1))
    await until(lambda: transport.server.app.watches.count == 0)


@over(*WITH_POLLING, valkey=GRPC_ONLY)
async def test_a_long_history_comes_500_events_at_a_time_and_the_view_last(transport):
    rules = pb.Rules(starting_dice=6)
    game = await create(transport, BOTS, rules=rules, timing=NO_PAUSES, seed="long")
    await transport.server.settle()
    *earlier, last = await (await game.watch(after_revision=0)).rest()
    assert earlier
    assert {(len(message.events), message.HasField("view")) for message in earlier} == {
        (500, False)
    }
    assert 500 * len(earlier) + len(last.events) == last.view.revision


@also_by_polling
async def test_a_revision_that_has_not_happened_is_refused(transport):
    game = await create(transport)
    with refused("REVISION_AHEAD", "revision 3"):
        await (await game.watch(after_revision=4)).next()
    with refused("INVALID_FIELD", "after_revision"):
        await (await game.watch(after_revision=-1)).next()


async def test_an_idle_watch_gets_a_heartbeat_every_25_seconds(transport):
    game, clock = await create(transport), transport.server.clock
    watch = await game.watch(1)
    await watch.next()
    await transport.server.advance(24)
    await game.bid(1, 1, 2)
    assert not (await watch.next()).heartbeat
    for _ in range(2):
        await transport.server.advance(24)
        await game.view()  # a heartbeat that came too soon would have been sent by now
        await transport.server.advance(1)
        expected = pb.WatchGameResponse(heartbeat=True, connected_seats=[1])
        expected.server_time.FromMilliseconds(clock.now())
        assert await watch.next() == expected


@also_by_polling
async def test_an_ended_game_gives_its_view_and_ends(transport):
    game = await create(transport)
    await game.leave(1)
    (only,) = await (await game.watch()).rest()
    assert only.view.winner_seat == 2


async def test_a_watch_that_stays_open_ends_when_the_game_is_deleted(transport):
    game = await create(transport)
    await game.leave(1)
    watch = await game.watch(stay_open=True)
    await watch.next()
    await transport.server.advance(3600)
    assert all(message.heartbeat for message in await watch.rest())


@over("grpc")
async def test_a_reader_that_never_reads_delays_nobody(server):
    # Large views, so that the stalled stream's buffers fill within a few dozen moves.
    labels = {chr(0x1F3B2 + n) * 256: "\U0001f3b2" * 256 for n in range(16)}
    game = await create(server, 4, rules=pb.Rules(starting_dice=10), labels=labels)
    request = pb.WatchGameRequest(game_id=game.id, after_revision=0)
    bids = [(quantity, face) for quantity in range(1, 41) for face in range(2, 7)]
    revisions, messages = [], 0
    async with narrow_channel(server) as channel:
        stalled = pb.GameServiceStub(channel).WatchGame(request, metadata=bearer(game.tokens[0]))
        await until(lambda: server.app.watches.count)
        for turn, bid in enumerate(bids):
            await game.bid(turn % 4 + 1, *bid, turn_number=turn + 1)
        while len(revisions) < 3 + len(bids):
            revisions += [event.revision for event in (await stalled.read()).events]
            messages += 1
    assert revisions == list(range(1, 4 + len(bids)))
    assert messages < len(bids)


async def test_stopping_ends_watches_with_a_reason(start_server):
    server = await start_server()
    watch = await (await create(server)).watch()
    await watch.next()
    stopping = asyncio.create_task(server.app.stop())
    with refused("SHUTTING_DOWN"):
        await watch.next()
    await stopping
