"""A server that starts on a store with games in it keeps their timers."""

import pytest

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.store.factory import make_store
from liarsdice_server.store.interface import CannotOpen
from liarsdice_server.store.memory import MemoryStore
from tests.support.games import create, people
from tests.support.server import running_server

BOT = pb.Player(bot_level=pb.BOT_LEVEL_EASY)


async def test_bots_and_expiry_keep_their_due_times_after_a_restart(each_store, start_server):
    store = make_store(each_store)
    async with running_server(store=store) as first:
        playing = await create(first, [BOT, *people(1)])
        ended = await create(first)
        await ended.leave(1)
    # The memory store stands in for a durable store with one writer, which has no sweep.
    second = await start_server(
        store=make_store(each_store) if each_store else store, clock=first.clock
    )

    await second.advance(0.999)
    assert not (await second.store.load(playing.id)).game.round.bids
    await second.advance(0.001)
    assert (await second.store.load(playing.id)).game.round.bids
    await second.advance(3598.999)
    assert await second.store.load(ended.id)
    await second.advance(0.001)
    assert await second.store.load(ended.id) is None


async def test_a_sole_writer_that_cannot_read_its_timers_does_not_start(start_server):
    class Unlistable(MemoryStore):
        async def due_times(self):
            raise Refusal(Reason.STORE_UNAVAILABLE, "unavailable")

    with pytest.raises(CannotOpen, match="could not list its games"):
        await start_server(store=Unlistable())
