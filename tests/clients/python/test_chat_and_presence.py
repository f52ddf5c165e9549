"""Tests that take `carry` run over the plain calls and over Multiplex."""

import asyncio

import pytest
from grpc import StatusCode

from liarsdice import BlockingClient, count_bid, repeats_view
from liarsdice import v1 as pb
from tests.clients.python.fake_server import failure, fake_server
from tests.clients.python.helpers import (
    PEOPLE,
    TEST_RETRY,
    kinds,
    next_of,
    open_watches,
    refused,
    two_seats,
)
from tests.support.waiting import until


def said(*updates):
    return [message.text or message.emote for update in updates for message in update.chat]


async def read_until(watch, condition):
    updates = [await next_of(watch)]
    while not condition(updates):
        updates.append(await next_of(watch))
    return updates


async def test_chat_repeats_the_view_and_says_so(client, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    await ann.send_chat("old")
    await ann.send_chat("kept")
    watch = carry(client, bob).watch(after_chat=1)
    first = await next_of(watch)
    assert (said(first), repeats_view(first)) == (["kept"], False)
    await carry(client, ann).send_emote("wave")
    update = await next_of(watch)
    assert (update.view, update.events, repeats_view(update)) == (first.view, [], True)
    assert [(message.number, message.seat, message.emote) for message in update.chat] == [
        (3, 1, "wave")
    ]
    await ann.bid(count_bid(1, 2))
    assert not repeats_view(await next_of(watch))


async def test_a_watch_with_neither_option_gets_only_moves(server, client, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    watch = carry(client, bob).watch()
    await next_of(watch)
    await ann.send_chat("hello")
    await server.advance(30)
    await ann.bid(count_bid(1, 2))
    update = await next_of(watch)
    assert (kinds(update.events), update.chat, update.heartbeat) == (["bid_placed"], [], False)


async def test_a_view_that_was_moved_on_is_not_repeated(client, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    carried = carry(client, ann)
    watch = carried.watch(after_chat=0, include_presence=True)
    await next_of(watch)
    await bob.send_chat("hurry up")
    await carried.bid(count_bid(1, 2))
    updates = await read_until(watch, lambda updates: said(*updates))
    assert said(*updates) == ["hurry up"]
    assert {update.view.turn.seat for update in updates} == {2}


async def test_disconnects_lose_and_repeat_no_message(client, proxied_client, proxy, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    watch = carry(proxied_client, await proxied_client.resume(bob.credential)).watch(after_chat=0)
    updates = [await next_of(watch)]
    for text in "abcd":
        proxy.cut()
        await ann.send_chat(text)
        updates.append(await next_of(watch))
    assert [said(update) for update in updates] == [[], ["a"], ["b"], ["c"], ["d"]]
    assert all(map(repeats_view, updates[1:]))


async def test_a_message_whose_reply_is_lost_is_sent_once(proxied_client, proxy):
    ann, _ = await two_seats(proxied_client, chat=pb.CHAT_TEXT)
    proxy.lose_next_reply()
    assert [await ann.send_chat("once"), await ann.send_chat("next")] == [1, 2]
    assert proxy.losses


async def test_the_rate_limit_is_raised_at_once_with_its_wait(server, client, carry):
    ann = carry(client, (await two_seats(client, chat=pb.CHAT_TEXT))[0])
    await asyncio.gather(*(ann.send_chat("hi") for _ in range(5)))
    with refused("RATE_LIMITED") as caught:
        await ann.send_emote("wave")
    assert caught.value.retry_after == pytest.approx(1, abs=0.01)
    await server.advance(caught.value.retry_after)
    await ann.send_emote("wave")


async def test_chat_that_the_game_forbids_is_refused(client, carry):
    ann = carry(client, (await two_seats(client, chat=pb.CHAT_EMOTES))[0])
    with refused("NOT_ALLOWED"):
        await ann.send_chat("hello")


async def test_a_slow_reader_gets_all_the_chat_and_the_latest_presence(server, client, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    carried = carry(client, bob)
    watch = carried.watch(after_chat=0, include_presence=True)
    await next_of(watch)
    for text in "abc":
        await ann.send_chat(text)
    await server.advance(30)
    updates = await read_until(
        watch, lambda updates: "c" in said(*updates) and updates[-1].connected_seats == [2]
    )
    assert (said(*updates), carried.connected_seats) == (list("abc"), (2,))


async def test_a_change_of_presence_during_a_reconnect_is_delivered(
    server, client, proxied_client, proxy, carry
):
    ann, bob = await two_seats(client)
    await server.advance(30)
    carried = carry(proxied_client, await proxied_client.resume(bob.credential))
    watch = carried.watch(include_presence=True)
    assert (await next_of(watch)).connected_seats == [2]
    proxy.cut()
    await until(lambda: not open_watches(server))
    assert ann.connected_seats == ()
    await ann.get()
    update = await next_of(watch)
    assert (update.connected_seats, repeats_view(update)) == ([1, 2], True)
    assert ann.connected_seats == carried.connected_seats == (1, 2)


async def test_chat_resumes_from_the_last_number_and_waits_for_a_view(connect):
    def message(revision, *numbers, events=()):
        return pb.WatchGameResponse(
            view={"revision": revision} if revision else None,
            events=[{"revision": event} for event in events],
            chat=[{"number": number, "text": str(number)} for number in numbers],
        )

    cut = failure(StatusCode.UNAVAILABLE)
    streams = [
        [message(1, 7), cut],
        [message(1, 3), message(None, 4, events=[2]), cut],
        [message(3, 5, events=[3])],
    ]
    async with fake_server(*streams) as server:
        client = await connect(server.address)
        updates = [update async for update in client.game("g", "t").watch(after_chat=6)]
    assert [request.after_chat for request in server.requests] == [6, 7, 4]
    assert [said(update) for update in updates] == [["7"], ["3"], ["4", "5"]]
    assert [event.revision for event in updates[-1].events] == [2, 3]


@pytest.mark.parametrize(("include_presence", "expected"), [(True, [[1], [1, 2]]), (False, [[1]])])
async def test_a_heartbeat_can_bring_presence(connect, include_presence, expected):
    heartbeat = pb.WatchGameResponse(heartbeat=True, connected_seats=[1, 2])
    first = pb.WatchGameResponse(view={"revision": 1}, connected_seats=[1])
    async with fake_server([first, heartbeat, heartbeat]) as server:
        game = (await connect(server.address)).game("g", "t")
        updates = [update async for update in game.watch(include_presence=include_presence)]
    assert [update.connected_seats for update in updates] == expected
    assert (updates[-1].view, game.connected_seats) == (first.view, (1, 2))


async def test_a_removed_players_watch_ends_with_the_cause(client, proxied_client, proxy, carry):
    created = await client.create_game(PEOPLE, open_seats=1)
    bob = await proxied_client.resume(created.seat_tokens[2])
    watch = carry(proxied_client, bob).watch()
    await next_of(watch)
    await created.seat(1).remove_player(2)
    with refused("BAD_CREDENTIAL") as caught:
        await next_of(watch)
    assert caught.value.metadata["cause"] == "REMOVED_FROM_GAME"
    assert (caught.value.outcome_unknown, proxy.connections) == (False, 1)


async def test_the_blocking_client_has_it_all(server):
    def play():
        with BlockingClient(server.address, retry=TEST_RETRY) as client:
            created = client.create_game(PEOPLE[:1], open_seats=1, chat=pb.CHAT_TEXT, listed=True)
            (lobby,) = client.list_lobbies()
            assert client.get_lobby(lobby.invite_code) == lobby.view
            ann, bob = created.seat(1), client.join_game(lobby.invite_code)
            watch = ann.watch(after_chat=0, include_presence=True)
            next(watch)
            assert ann.connected_seats == (1, 2)
            assert bob.send_chat("hello") == 1
            assert said(next(watch)) == ["hello"]
            assert bob.send_emote("wave") == 2
            bob.leave()
            assert ann.decline_rematch().seats[0].rematch == pb.REMATCH_STATUS_DECLINED

    await asyncio.to_thread(play)
