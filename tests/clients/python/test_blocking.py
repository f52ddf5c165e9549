import asyncio
import sys
from dataclasses import replace

import pytest

from liarsdice import (
    BlockingClient,
    BlockingGame,
    Client,
    Game,
    LiarsDiceError,
    count_bid,
    legal_bids,
)
from liarsdice import v1 as pb
from tests.clients.python.fake_server import SILENCE, fake_server
from tests.clients.python.helpers import PEOPLE, TEST_RETRY, kinds, open_watches, refused
from tests.support.proxy import Proxy, seeded_plan
from tests.support.waiting import until


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def test_it_has_every_method_of_the_asyncio_client():
    assert public(BlockingGame) == public(Game)
    assert public(BlockingClient) == public(Client) - {"multiplex"}


async def test_threads_share_a_client_over_a_lossy_connection(server):
    def play(game):
        events = []
        for update in game.watch(after_revision=0):
            events += update.events
            if update.view.you.legal.can_call_liar:
                game.call_liar()
            elif bids := legal_bids(update.view.you.legal):
                game.bid(bids[0])
        assert events == game.events()
        return game.view.winner_seat

    async with Proxy(server.address, seeded_plan(1)) as proxy:
        with BlockingClient(proxy.address, retry=TEST_RETRY) as client:
            rules = pb.Rules(starting_dice=3)
            created = await asyncio.to_thread(client.create_game, PEOPLE, rules=rules, seed="s")
            winners = await asyncio.gather(
                *(asyncio.to_thread(play, created.seat(seat)) for seat in (1, 2))
            )
    assert winners in ([1, 1], [2, 2])
    assert proxy.losses


async def test_derived_handles_also_block_and_a_dropped_watch_is_cancelled(server):
    def use(client):
        created = client.create_game(PEOPLE[:1], open_seats=1, first_seat=1)
        bob = client.resume(client.join_game(created.invite_code).credential)
        with refused("NOT_YOUR_TURN"):
            bob.bid(count_bid(1, 2))
        for update in bob.watch():
            assert update.view.you.seat == 2
            break
        bob.leave()
        assert kinds(created.seat(1).rematch().events())[0] == "game_created"
        assert client.stub.CreateGame(pb.CreateGameRequest(seats=PEOPLE)).spectator_token

    with BlockingClient(server.address, retry=TEST_RETRY) as client:
        await asyncio.to_thread(use, client)
        await until(lambda: open_watches(server) == 0)


async def test_a_watch_fails_when_heartbeats_stop():
    retry = replace(TEST_RETRY, heartbeat_timeout=0.05, watch_attempts=2)
    async with fake_server(SILENCE) as server:
        with (
            BlockingClient(server.address, retry=retry) as client,
            pytest.raises(LiarsDiceError, match="heartbeats"),
        ):
            await asyncio.to_thread(list, client.game("g", "t").watch())


FORKING_SERVER = """
import os, sys
from liarsdice import BlockingClient, Retry, v1 as pb

client = BlockingClient(sys.argv[1], retry=Retry(timeout=120))
for _ in range(2):
    worker = os.fork()
    if worker == 0:
        game = client.create_game([pb.Player(), pb.Player()]).seat(1)
        game.leave()
        print("winner", [update.view.winner_seat for update in game.watch()], flush=True)
        os._exit(0)
    os.waitpid(worker, 0)
print(len(client.create_game([pb.Player(), pb.Player()]).seat_tokens))
"""


async def test_a_client_created_before_a_fork_works_in_the_children_and_the_parent(server):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", FORKING_SERVER, server.address, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert output.decode().splitlines() == ["winner [2]", "winner [2]", "2"]
