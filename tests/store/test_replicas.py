"""The service across two replicas, on Valkey and on a cluster."""

import asyncio
import uuid
from contextlib import AsyncExitStack, aclosing

import pytest

from liarsdice import Client, LiarsDiceError, Retry, count_bid
from liarsdice import v1 as pb
from liarsdice_server.runtime.webhooks import WebhookTarget
from liarsdice_server.store.factory import make_store
from liarsdice_server.tables.index import listing
from tests.faults.results import results_at
from tests.support.clock import ManualClock
from tests.support.server import running_server
from tests.support.waiting import WAIT_LIMIT, until
from tests.support.web_server import WebServer

KEY = "the-platforms-api-key"
PEOPLE = [pb.Player(player_id="ann"), pb.Player(player_id="bob")]
BOT = pb.Player(bot_level=pb.BOT_LEVEL_EASY)


class Pair:
    """Two replicas, and a client of each."""

    def __init__(self, valkey, stack):
        self.valkey, self.location = valkey, valkey.location()
        self.clock = ManualClock()
        self.servers = []
        self._stacks = [AsyncExitStack(), AsyncExitStack()]
        for replica_stack in self._stacks:
            stack.push_async_exit(replica_stack)

    async def start(self, **choices):
        clients = []
        for stack in self._stacks:
            store = make_store(self.location)
            server = running_server(store=store, clock=self.clock, api_keys=(KEY,), **choices)
            self.servers.append(await stack.enter_async_context(server))
            once = Retry(attempts=1, timeout=WAIT_LIMIT)
            client = Client(self.servers[-1].address, credential=KEY, retry=once)
            clients.append(await stack.enter_async_context(client))
        return clients

    async def stop_first(self):
        await self._stacks[0].aclose()
        del self.servers[0]

    async def pass_time_until(self, condition):
        """A second at a time. However far that runs ahead of a sweep, the sweep still comes."""

        async def met():
            for server in self.servers:
                await server.jump(1 / len(self.servers))
            outcome = condition()
            return await outcome if asyncio.iscoroutine(outcome) else outcome

        await until(met)


@pytest.fixture(params=["valkey_server", "cluster_servers"])
async def pair(request):
    async with AsyncExitStack() as stack:
        yield Pair(request.getfixturevalue(request.param), stack)


def seat_on(client, created, seat):
    return client.game(created.game_id, created.seat_tokens[seat])


async def reason_of(call):
    with pytest.raises(LiarsDiceError) as refusal:
        await call
    return refusal.value.reason


async def test_a_watch_sees_every_move_wherever_it_is_made(pair):
    clients = await pair.start()
    created = await clients[0].create_game(PEOPLE, first_seat=1)
    async with aclosing(seat_on(clients[1], created, 2).watch(after_revision=0)) as updates:
        seen = list((await anext(updates)).events)
        for turn in range(6):
            mover = seat_on(clients[turn // 2 % 2], created, turn % 2 + 1)
            await mover.bid(count_bid(turn + 1, 2), turn_number=turn + 1)
        await clients[0].game(created.game_id).abort()
        seen += [event async for update in updates for event in update.events]
    assert seen == await clients[0].game(created.game_id).events()
    assert sum(event.HasField("bid_placed") for event in seen) == 6


async def test_a_token_rotated_on_one_replica_ends_its_watch_on_the_other(pair):
    here, there = await pair.start()
    created = await here.create_game(PEOPLE)
    async with aclosing(seat_on(there, created, 1).watch()) as updates:
        await anext(updates)
        await here.game(created.game_id).rotate_seat_token(1)
        assert await reason_of(anext(updates)) == pb.ERROR_REASON_BAD_CREDENTIAL


async def test_a_request_sent_to_both_at_once_happens_once(pair):
    clients = await pair.start()
    once = {"request_id": str(uuid.uuid4())}
    made = await asyncio.gather(*(c.create_game(PEOPLE, first_seat=1, **once) for c in clients))
    assert made[0].seat_tokens == made[1].seat_tokens
    seats = [seat_on(client, made[0], 1) for client in clients]
    replies = await asyncio.gather(*(s.bid(count_bid(1, 2), turn_number=1, **once) for s in seats))
    assert replies[0] == replies[1]
    assert [len(view.round.bids) async for view in clients[0].list_games()] == [1]


async def test_joins_through_both_all_get_seats(pair):
    clients = await pair.start()
    code = (await clients[0].create_game(PEOPLE, open_seats=10)).invite_code
    games = await asyncio.gather(*(clients[n % 2].join_game(code) for n in range(10)))
    assert sorted(game.view.you.seat for game in games) == list(range(3, 13))


async def test_quick_match_fills_whole_tables_from_both(pair):
    clients = await pair.start()
    games = await asyncio.gather(*(clients[n % 2].quick_match(seat_count=3) for n in range(12)))
    assert len({(game.game_id, game.view.you.seat) for game in games}) == 12
    assert [view.state async for view in clients[1].list_games()] == [pb.GAME_STATE_PLAYING] * 4


async def test_a_rematch_requested_on_both_is_one_game(pair):
    clients = await pair.start()
    old = (await clients[0].create_game(PEOPLE)).game_id
    await clients[0].game(old).abort()
    players = zip(clients, ("ann", "bob"), strict=True)
    new = await asyncio.gather(*(c.game(old, as_player_id=p).rematch() for c, p in players))
    assert new[0].game_id == new[1].game_id == (await clients[1].game(old).get()).rematch_game_id
    assert (await new[0].get()).state == pb.GAME_STATE_PLAYING


async def test_list_games_pages_through_the_games_of_both(pair):
    clients = await pair.start()
    made = []
    for number in range(7):
        made.append((await clients[number % 2].create_game([PEOPLE[number % 2], BOT])).game_id)
        pair.clock.set(pair.clock.now() + 1)
    assert [view.game_id async for view in clients[0].list_games(page_size=2)] == made[::-1]
    bobs = [view.game_id async for view in clients[0].list_games(as_player_id="bob")]
    assert bobs == made[1::2][::-1]


async def test_a_deadline_runs_from_the_last_move_on_either_replica(pair):
    here, there = await pair.start()
    timing = pb.Timing(turn_limit={"seconds": 30}, on_timeout=pb.ON_TIMEOUT_FORFEIT)
    created = await here.create_game(PEOPLE, timing=timing, first_seat=1)
    await pair.servers[0].advance(20)
    await seat_on(there, created, 1).bid(count_bid(1, 2), turn_number=1)
    await pair.servers[0].advance(29)
    assert (await here.game(created.game_id).get()).state == pb.GAME_STATE_PLAYING
    await pair.servers[0].advance(1)
    await pair.servers[1].settle()
    view = await here.game(created.game_id).get()
    assert (view.winner_seat, view.seats[1].out_reason) == (1, pb.OUT_REASON_TIMED_OUT)


async def test_the_survivor_plays_the_bots_posts_the_result_and_clears_every_key(pair):
    async with WebServer() as web_server:
        webhook = WebhookTarget(web_server.url, b"secret", timeout=WAIT_LIMIT * 1000)
        here, _ = await pair.start(webhook=webhook, keep_ended=5000, idle_timeout=10**12)
        rules, timing = pb.Rules(starting_dice=1), pb.Timing(reveal_pause={})
        created = await here.create_game([BOT, BOT], rules=rules, timing=timing)
        await pair.stop_first()
        await pair.pass_time_until(lambda: created.game_id in results_at(web_server))
        assert results_at(web_server)[created.game_id][0]["view"]["state"] == "GAME_STATE_FINISHED"
        await pair.pass_time_until(lambda: not pair.valkey.keys(pair.location.prefix))


async def test_the_survivor_posts_a_result_that_was_refused_before(pair):
    async with WebServer() as web_server:
        web_server.status = 503
        here, _ = await pair.start(
            webhook=WebhookTarget(web_server.url, b"s", timeout=WAIT_LIMIT * 1000)
        )
        game = here.game((await here.create_game(PEOPLE)).game_id)
        await game.abort()

        async def waits_for_another_try():
            delivery = (await pair.servers[1].store.load(game.game_id)).delivery
            return web_server.requests and delivery.next_at < pair.clock.now() + 10_000

        await until(waits_for_another_try)
        await pair.stop_first()
        web_server.status, web_server.requests = 200, []
        await pair.pass_time_until(lambda: game.game_id in results_at(web_server))
        assert results_at(web_server)[game.game_id][0]["view"]["state"] == "GAME_STATE_ABORTED"


async def test_max_games_counts_both_and_an_ended_game_makes_room(pair):
    here, there = await pair.start(max_games=2)
    first, _ = [here.game((await here.create_game(PEOPLE)).game_id) for _ in range(2)]

    async def counted():
        return await pair.servers[1].store.count(listing()) == 2

    await until(counted)
    assert await reason_of(there.create_game(PEOPLE)) == pb.ERROR_REASON_SERVER_FULL
    await first.abort()
    await there.create_game(PEOPLE)
    assert await reason_of(first.get()) == pb.ERROR_REASON_GAME_NOT_FOUND
