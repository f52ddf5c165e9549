"""A handle whose game has gone back, on a real Valkey. A watch reads only when it is asked to."""

import asyncio

import pytest

from liarsdice import BlockingClient, count_bid, repeats_view
from liarsdice import v1 as pb
from tests.clients.python.helpers import TEST_RETRY, kinds, next_of, open_watches, two_seats
from tests.support.waiting import until


@pytest.fixture
async def server(start_replica):
    return await start_replica()


@pytest.fixture
async def seats(lossy_valkey, proxied_client):
    """Ann and Bob, saved before the first bid."""
    ann, bob = await two_seats(proxied_client)
    await ann.get()
    lossy_valkey.save()
    return ann, bob


async def disconnect(server, proxy):
    proxy.cut()
    await until(lambda: not open_watches(server))


@pytest.mark.parametrize("watch_is", ["open", "disconnected", "disconnected before the bid"])
async def test_a_watch_gives_the_earlier_view_and_the_turn_is_played_again(
    lossy_valkey, server, proxy, proxied_client, carry, seats, watch_is
):
    ann, bob = seats
    saved, carried = ann.view, carry(proxied_client, ann)
    watch = carried.watch(after_revision=0)
    await next_of(watch)
    if watch_is == "disconnected before the bid":
        await disconnect(server, proxy)
    await carried.bid(count_bid(1, 2))
    if watch_is != "disconnected before the bid":
        await next_of(watch)
    if watch_is == "disconnected":
        await disconnect(server, proxy)
    lossy_valkey.rewind()
    await bob.get()

    update = await next_of(watch)
    assert (update.view, update.events, ann.view) == (saved, [], saved)
    await carried.bid(count_bid(1, 3))
    assert [event.bid_placed.bid for event in (await next_of(watch)).events] == [count_bid(1, 3)]


async def test_a_watch_that_resumes_into_another_history_gives_its_view(
    lossy_valkey, server, proxy, proxied_client, carry, seats
):
    ann, bob = seats
    watch = carry(proxied_client, bob).watch()
    await ann.bid(count_bid(1, 2))
    await next_of(watch)
    await disconnect(server, proxy)
    lossy_valkey.rewind()
    await ann.bid(count_bid(1, 3), turn_number=1)
    assert [placed.bid for placed in (await next_of(watch)).view.round.bids] == [count_bid(1, 3)]


@pytest.mark.parametrize("after", [None, 0, "the lost bid"])
async def test_a_new_watch_on_a_handle_that_is_ahead_gives_the_earlier_view(
    lossy_valkey, proxied_client, carry, seats, after
):
    ann, _ = seats
    saved, lost = ann.view, (await ann.bid(count_bid(1, 2))).view
    lossy_valkey.rewind()
    watch = carry(proxied_client, ann).watch(after_revision=after and lost.revision)
    update = await next_of(watch)
    assert update.view == ann.view == saved
    assert update.events == (await ann.events() if after == 0 else [])


async def test_starting_over_is_no_repeat_and_chat_goes_on(lossy_valkey, client, carry):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    await ann.send_chat("kept")
    lossy_valkey.save()
    await ann.send_chat("lost")
    await ann.bid(count_bid(1, 2))
    watch = carry(client, bob).watch(after_chat=0)
    assert [message.text for message in (await next_of(watch)).chat] == ["kept", "lost"]
    lossy_valkey.rewind()
    await ann.get()
    update = await next_of(watch)
    assert (update.events, update.chat, repeats_view(update)) == ([], [], False)
    await ann.send_chat("new")
    assert [message.text for message in (await next_of(watch)).chat] == ["new"]


async def test_a_handle_with_no_watch_goes_back_when_it_gets_the_game(lossy_valkey, seats):
    ann, _ = seats
    await ann.bid(count_bid(1, 2))
    lossy_valkey.rewind()
    assert await ann.get() == ann.view
    assert kinds((await ann.bid(count_bid(1, 3))).events) == ["bid_placed"]


async def test_a_blocking_watch_starts_over(lossy_valkey, server, seats):
    def play():
        with BlockingClient(server.address, retry=TEST_RETRY) as client:
            ann = client.resume(seats[0].credential)
            saved, watch = ann.view, ann.watch()
            ann.bid(count_bid(1, 2))
            next(watch)
            lossy_valkey.rewind()
            client.resume(ann.credential)
            assert next(watch).view == ann.view == saved

    await asyncio.to_thread(play)
