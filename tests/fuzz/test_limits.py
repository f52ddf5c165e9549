"""Each limit on a request, just under and just over."""

import grpc
import pytest

from liarsdice import v1 as pb
from tests.support.games import KEY, count, create, people
from tests.support.transports import call, refused

DIE = "\U0001f3b2"  # one code point, and four bytes


def create_request(**fields):
    return lambda game: pb.CreateGameRequest(**{"seats": people(2)} | fields)


def with_player(**player):
    return create_request(seats=[pb.Player(**player), pb.Player()])


def timed(name, milliseconds):
    timing = pb.Timing()
    getattr(timing, name).FromMilliseconds(milliseconds)
    return create_request(timing=timing)


def on_game(request_type, **fields):
    return lambda game: request_type(game_id=game.id, **fields)


def quick_match(**fields):
    return lambda game: pb.QuickMatchRequest(**fields)


# The field named in the refusal, a request for a size, the last good size and the first bad.
LIMITS = [
    ("display_name", lambda n: with_player(display_name=DIE * n), 64, 65),
    ("display_name", lambda n: quick_match(display_name=DIE * n), 64, 65),
    ("display_name", lambda n: with_player(display_name=chr(n)), 0x20, 0x1F),
    ("display_name", lambda n: with_player(display_name=chr(n)), 0xA0, 0x9B),
    ("request_id", lambda n: create_request(request_id=DIE * n), 64, 65),
    ("request_id", lambda n: on_game(pb.AbortGameRequest, request_id=DIE * n), 64, 65),
    ("request_id", lambda n: on_game(pb.AbortGameRequest, request_id=chr(n)), 0x7E, 0x7F),
    ("pool", lambda n: quick_match(pool=DIE * n), 64, 65),
    ("player_id", lambda n: with_player(player_id=DIE * n), 128, 129),
    ("as_player_id", lambda n: quick_match(as_player_id=DIE * n), 128, 129),
    ("seed", lambda n: create_request(seed=DIE * n), 256, 257),
    ("reason", lambda n: on_game(pb.AbortGameRequest, reason=DIE * n), 256, 257),
    ("labels", lambda n: create_request(labels={str(i): "" for i in range(n)}), 16, 17),
    ("labels", lambda n: create_request(labels={DIE * n: ""}), 256, 257),
    ("labels", lambda n: create_request(labels={"": DIE * n}), 256, 257),
    ("seats", lambda n: create_request(seats=people(n)), 20, 21),
    ("seats", lambda n: create_request(seats=people(n)), 2, 1),
    ("open_seats", lambda n: create_request(open_seats=n), 18, 19),
    ("open_seats", lambda n: create_request(open_seats=n), 0, -1),
    (
        "player_id",
        lambda n: create_request(seats=[pb.Player(player_id=p) for p in ("1", str(n))]),
        2,
        1,
    ),
    ("first_seat", lambda n: create_request(first_seat=n), 2, 3),
    ("bot_level", lambda n: with_player(bot_level=n), 3, 4),
    ("seat_count", lambda n: quick_match(seat_count=n), 20, 21),
    ("seat_count", lambda n: quick_match(seat_count=n), 2, 1),
    ("turn_limit", lambda n: timed("turn_limit", n), 1000, 999),
    ("turn_limit", lambda n: timed("turn_limit", n), 604_800_000, 604_800_001),
    ("bot_delay", lambda n: timed("bot_delay", n), 0, -1),
    ("bot_delay", lambda n: timed("bot_delay", n), 60_000, 60_001),
    ("reveal_pause", lambda n: timed("reveal_pause", n), 60_000, 60_001),
    ("bids", lambda n: on_game(pb.GetOddsRequest, bids=[count(1, 2)] * n), 200, 201),
    ("page_size", lambda n: on_game(pb.ListEventsRequest, page_size=n), 0, -1),
]


@pytest.mark.parametrize(("field", "sized", "good", "bad"), LIMITS, ids=[row[0] for row in LIMITS])
async def test_just_under_is_accepted_and_just_over_is_refused(
    start_server, field, sized, good, bad
):
    server = await start_server(api_keys=(KEY,))
    game = await create(server, credential=KEY)
    with refused("INVALID_FIELD", field):
        await call(server, sized(bad)(game), KEY)
    assert (await call(server, sized(good)(game), KEY)).ByteSize()


async def test_a_request_may_have_one_mebibyte(server):
    def of_size(size):
        request = pb.GetGameRequest(game_id="x" * (size - 4))
        assert request.ByteSize() == size
        return request

    with refused("GAME_NOT_FOUND"):
        await call(server, of_size(1 << 20))
    with refused(None) as caught:
        await call(server, of_size((1 << 20) + 1))
    assert caught.value.code == grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_a_page_has_at_most_500_events(server):
    bots = [pb.Player(bot_level=pb.BOT_LEVEL_EASY)] * 12
    timing = {"bot_delay": {}, "reveal_pause": {}}
    game = await create(server, bots, rules=pb.Rules(starting_dice=8), timing=timing, seed="long")
    await server.settle()
    sizes = [0, 500, 501]
    pages = [await game.call(0, pb.ListEventsRequest, page_size=size) for size in sizes]
    assert [len(page.events) for page in pages] == [100, 500, 500]


async def test_a_page_of_the_largest_games_fits_a_clients_default_limit(start_server):
    server = await start_server(api_keys=(KEY,))
    labels = {chr(0x1F300 + n) * 256: DIE * 256 for n in range(16)}
    for _ in range(140):
        await create(server, labels=labels, credential=KEY)
    listed, token = set(), ""
    while True:
        page = await call(server, pb.ListGamesRequest(page_size=500, page_token=token), KEY)
        listed |= {view.game_id for view in page.games}
        if not (token := page.next_page_token):
            break
    assert len(listed) == 140
