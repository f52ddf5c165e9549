"""At --max-watches, a hoarder's watch or stream makes way for anybody else's."""

import pytest

from liarsdice import v1 as pb
from tests.fairness.calls import STREAMS, at_once, bid_command, cause_of, stale_command
from tests.support.games import KEY, create
from tests.support.load import ELSEWHERE, HERE
from tests.support.transports import refused
from tests.support.waiting import until

LIMIT = 8
WATCHING = ("grpc", "connect_json", "grpc_web", *STREAMS)


@pytest.fixture
async def server(start_server):
    return await start_server(max_watches=LIMIT)


async def watch(client, game, credential):
    watching = await client.watch(pb.WatchGameRequest(game_id=game.id), credential)
    await watching.next()
    return watching


async def ends_with(cause, awaitable):
    with refused("TOO_MANY_WATCHERS") as caught:
        await awaitable
    assert cause_of(caught.value) == cause


async def all_see_a_move(game, watches):
    await game.bid(1, 1, 2)
    for each in watches:
        assert (await each.next()).view.turn.seat == 2


@pytest.mark.parametrize("name", WATCHING)
@pytest.mark.parametrize("who", ["another address", "the same address", "the platform"])
async def test_a_hoarders_oldest_watch_makes_way(server, name, who):
    game, hoarder = await create(server), await server.client(HERE, name)
    oldest, *rest = [await watch(hoarder, game, game.tokens[0]) for _ in range(LIMIT)]
    await ends_with("SERVER_WATCH_LIMIT", watch(hoarder, game, game.tokens[0]))

    other = await server.client(ELSEWHERE if who == "another address" else HERE, name)
    newest = await watch(other, game, KEY if who == "the platform" else game.tokens[1])
    await ends_with("SERVER_WATCH_LIMIT", oldest.next())
    assert server.app.watches.count == LIMIT
    await ends_with("SERVER_WATCH_LIMIT", watch(hoarder, game, game.tokens[0]))
    await all_see_a_move(game, [*rest, newest])

    for each in *rest, newest:
        await each.stop()
    await until(lambda: server.app.watches.count == 0)
    for _ in range(LIMIT):
        rest.append(await watch(hoarder, game, game.tokens[0]))
    assert server.app.watches.count == LIMIT


async def test_a_hoarders_waiting_poll_makes_way(server):
    game, hoarder = await create(server), await server.client(HERE, "connect_json")
    revision = (await game.view()).revision
    polls = at_once(
        game.over(hoarder).call(0, pb.PollGameRequest, after_revision=revision)
        for _ in range(LIMIT)
    )
    await until(lambda: server.app.watches.count == LIMIT)
    other = await watch(await server.client(ELSEWHERE, "grpc"), game, game.tokens[1])
    await all_see_a_move(game, [other])
    causes = [cause_of(answer) for answer in await polls if isinstance(answer, Exception)]
    assert causes == ["SERVER_WATCH_LIMIT"]
    assert server.app.watches.count == 1


@pytest.mark.parametrize("name", WATCHING)
async def test_small_holders_keep_their_watches(server, name):
    game = await create(server)
    holders = [await server.client(address, name) for address in (HERE, ELSEWHERE)]
    watches = [await watch(holder, game, game.tokens[0]) for holder in holders * (LIMIT // 2)]
    newcomer = await server.client("192.0.2.3", name)
    for credential in game.tokens[1], KEY:
        await ends_with("SERVER_WATCH_LIMIT", watch(newcomer, game, credential))
    await all_see_a_move(game, watches)


@pytest.mark.parametrize("name", ["grpc", "connect_json"])
async def test_the_platform_keeps_its_watches(server, name):
    game, gateway = await create(server), await server.client(HERE, name)
    watches = [await watch(gateway, game, KEY) for _ in range(LIMIT)]
    guest = await server.client(ELSEWHERE, name)
    await ends_with("SERVER_WATCH_LIMIT", watch(guest, game, game.tokens[1]))
    await all_see_a_move(game, watches)


async def ask(stream, command):
    await stream.write(pb.MultiplexRequest(commands=[command]))
    (update,) = (await stream.read()).updates
    return update


async def idle_stream(client, credential=None):
    """An unwatch shows that it is open, and does not count as using it."""
    stream = await client.wire.multiplex(credential)
    assert await is_open(stream)
    return stream


async def is_open(stream):
    return (await ask(stream, pb.Command(id=1, unwatch={"id": 7}))).id == 1


async def used_stream(client, game, credential=None):
    stream = await client.wire.multiplex(credential)
    watch = pb.Command(id=2, token=game.tokens[0], watch={"game_id": game.id})
    assert (await ask(stream, watch)).HasField("watch")
    await stream.write(pb.MultiplexRequest(commands=[pb.Command(id=3, unwatch={"id": 2})]))
    while (await stream.read()).updates[-1].id != 3:
        pass
    return stream


async def is_turned_away(client):
    await ends_with("SERVER_STREAM_LIMIT", (await client.wire.multiplex()).read())


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize("credential", [None, KEY], ids=["guest", "platform"])
async def test_a_hoarders_oldest_stream_makes_way(server, name, credential):
    game, hoarder = await create(server), await server.client(HERE, name)
    oldest, *rest = [await used_stream(hoarder, game) for _ in range(LIMIT)]
    newest = await used_stream(await server.client(ELSEWHERE, name), game, credential)
    await ends_with("SERVER_STREAM_LIMIT", oldest.read())
    for stream in *rest, newest:
        assert await is_open(stream)


@pytest.mark.parametrize("name", STREAMS)
async def test_a_hoarder_gets_no_more_streams(server, name):
    game, hoarder = await create(server), await server.client(HERE, name)
    others = [await used_stream(await server.client(ELSEWHERE, name), game)]
    others += [await used_stream(hoarder, game) for _ in range(LIMIT - 1)]
    await is_turned_away(hoarder)
    for stream in others:
        assert await is_open(stream)


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize("holders", ["small", "platform"])
async def test_small_holders_and_the_platform_keep_their_streams(server, name, holders):
    game = await create(server)
    clients = [await server.client(address, name) for address in (HERE, ELSEWHERE)]
    if holders == "small":
        streams = [await used_stream(client, game) for client in clients * (LIMIT // 2)]
    else:
        streams = [await idle_stream(clients[0], KEY) for _ in range(LIMIT)]
    await is_turned_away(await server.client("192.0.2.3", name))
    for stream in streams:
        assert await is_open(stream)


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize("squatters", ["the same address", "another address", "many addresses"])
async def test_idle_streams_with_no_credential_make_way_on_a_closed_server(
    start_server, name, squatters
):
    server = await start_server(max_watches=LIMIT, allow_guests=False)
    game, player = await create(server, credential=KEY), await server.client(HERE, name)
    playing = await used_stream(player, game)

    async def squat(number):
        addresses = {"the same address": HERE, "another address": ELSEWHERE}
        client = await server.client(addresses.get(squatters, f"198.51.100.{number}"), name)
        stream = await client.wire.multiplex()
        # A command that is refused does not count as using it.
        assert (await ask(stream, stale_command(game))).HasField("error")
        return stream

    idle = [await squat(number) for number in range(LIMIT - 1)]
    newcomer = await (await server.client(HERE, name)).wire.multiplex()
    assert (await ask(newcomer, bid_command(game))).HasField("ack")
    await ends_with("SERVER_STREAM_LIMIT", idle[0].read())

    # More squatters only replace the others.
    for number in range(LIMIT, 2 * LIMIT):
        await squat(number)
    for stream in playing, newcomer:
        assert (await ask(stream, stale_command(game))).error.reason == "STALE_TURN"
