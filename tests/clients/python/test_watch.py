"""Each test runs over WatchGame and over Multiplex."""

import asyncio
from dataclasses import replace

import pytest

from liarsdice import LiarsDiceError, count_bid
from liarsdice import v1 as pb
from tests.clients.python.fake_server import SILENCE, fake_server
from tests.clients.python.helpers import (
    BOT,
    NO_WAITING,
    PEOPLE,
    TEST_RETRY,
    kinds,
    open_watches,
    play_to_end,
    refused,
    two_seats,
)
from tests.support.waiting import until


async def test_a_disconnect_after_every_update_loses_and_repeats_nothing(
    proxied_client, proxy, carry
):
    rules = pb.Rules(starting_dice=2)
    created = await proxied_client.create_game(
        [PEOPLE[0], BOT], rules=rules, timing=NO_WAITING, seed="cut"
    )
    events = await play_to_end(carry(proxied_client, created.seat(1)), proxy.cut)
    assert events == await created.seat(1).events()
    assert kinds(events)[-1] == "game_ended"
    assert proxy.connections > 2


async def test_a_watch_from_the_current_view_resumes_from_that_view(proxied_client, proxy, carry):
    ann, bob = await two_seats(proxied_client)
    watch = carry(proxied_client, bob).watch()
    assert not (await anext(watch)).events
    proxy.freeze()
    proxy.cut()
    await ann.bid(count_bid(1, 2))
    assert kinds((await anext(watch)).events) == ["bid_placed"]


async def test_a_watch_moves_to_another_replica_when_its_own_stops(
    server, start_server, proxied_client, proxy, carry
):
    ann, bob = await two_seats(proxied_client)
    watch = carry(proxied_client, bob).watch()
    await anext(watch)
    await server.app.stop()
    proxy.target = (await start_server(store=server.store, clock=server.clock)).address
    await ann.bid(count_bid(1, 2))
    assert kinds((await anext(watch)).events) == ["bid_placed"]


async def test_a_view_buffered_in_the_stream_does_not_count_as_seen(client, carry):
    ann, bob = await two_seats(client)
    carried = carry(client, bob)
    watch = carried.watch()
    await anext(watch)
    await ann.bid(count_bid(1, 2))
    with refused("STALE_TURN"):
        await carried.call_liar()
    await anext(watch)
    await carried.call_liar()


async def test_no_update_is_older_than_the_handles_own_move(client, carry):
    ann, bob = await two_seats(client)
    carried = carry(client, bob)
    watch = carried.watch()
    await anext(watch)
    await ann.bid(count_bid(1, 2))
    await carried.bid(count_bid(2, 2), turn_number=ann.view.turn.number)
    update = await anext(watch)
    assert kinds(update.events) == ["bid_placed", "bid_placed"]
    assert update.view.turn.seat == 1


async def test_heartbeats_are_not_updates_and_stay_open_reports_a_rematch(server, client, carry):
    ann, bob = await two_seats(client)
    await bob.leave()
    watch = carry(client, bob).watch(stay_open=True)
    assert (await anext(watch)).view.winner_seat == 1
    await server.advance(60)
    await ann.rematch()
    assert kinds((await anext(watch)).events) == ["rematch_opened"]


async def test_a_watch_ends_when_its_token_is_revoked(client, carry):
    created = await client.create_game(PEOPLE, open_seats=1)
    watch = carry(client, created.seat(2)).watch()
    await anext(watch)
    await created.seat(1).remove_player(2)
    with refused("BAD_CREDENTIAL"):
        await anext(watch)


async def test_a_watch_that_is_dropped_or_cancelled_frees_its_stream(server, client, carry):
    ann = carry(client, (await two_seats(client))[0])
    async for _ in ann.watch():
        assert open_watches(server) == 1
        break
    await until(lambda: open_watches(server) == 0)

    watch = ann.watch()
    await anext(watch)
    waiting = asyncio.ensure_future(anext(watch))
    await asyncio.sleep(0)
    waiting.cancel()
    await until(lambda: open_watches(server) == 0)


async def test_a_watch_without_heartbeats_reconnects_and_finally_fails(connect, carry):
    async with fake_server(SILENCE) as server:
        retry = replace(TEST_RETRY, heartbeat_timeout=0.05)
        client = await connect(server.address, retry=retry)
        waiting = asyncio.ensure_future(anext(carry(client, client.game("g", "t")).watch()))
        await until(lambda: len(server.requests) > 1)
        waiting.cancel()

        client = await connect(server.address, retry=replace(retry, watch_attempts=2))
        with pytest.raises(LiarsDiceError):
            await anext(carry(client, client.game("g", "t")).watch())
