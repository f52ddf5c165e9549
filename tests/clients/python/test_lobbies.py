"""Finding a lobby, queueing for a quick match and answering a rematch."""

from liarsdice import v1 as pb
from tests.clients.python.helpers import KEY, PEOPLE, next_of, open_watches, refused, two_seats
from tests.support.waiting import until


async def test_a_pools_lobbies_are_listed_over_all_pages(server, client):
    codes = []
    for pool, listed in [("eu", True), ("eu", True), ("us", True), ("", False), ("eu", True)]:
        await server.advance(1)
        created = await client.create_game(PEOPLE, open_seats=1, listed=listed, pool=pool)
        codes.append(created.invite_code)
    found = [lobby.invite_code async for lobby in client.list_lobbies("eu", page_size=1)]
    assert found == [codes[4], codes[1], codes[0]]
    assert [lobby async for lobby in client.list_lobbies()] == []


async def test_a_lobby_is_seen_before_joining_and_shows_avatars(client):
    created = await client.create_game([pb.Player(avatar="fox")], open_seats=2)
    await client.join_game(created.invite_code, avatar="owl")
    view = await client.get_lobby(created.invite_code)
    assert [seat.avatar for seat in view.seats] == ["fox", "owl", ""]
    assert not view.HasField("you")


async def test_a_guests_second_tap_gives_the_same_seat(client):
    first = await client.quick_match(seat_count=3, avatar="fox")
    second = await client.quick_match(seat_count=3, previous_token=f"{first.credential}\n")
    view = await second.get()
    assert (view.game_id, view.you.seat, view.seats[0].avatar) == (first.game_id, 1, "fox")
    assert [seat.open for seat in view.seats] == [False, True, True]


async def test_a_previous_token_does_not_replace_the_clients_credential(start_server, connect):
    server = await start_server(api_keys=(KEY,))
    platform = await connect(server.address, credential=KEY)
    first = await platform.quick_match(as_player_id="u1")
    second = await platform.quick_match(as_player_id="u2", previous_token=first.credential)
    assert [seat.player_id for seat in second.view.seats[:2]] == ["u1", "u2"]


async def test_a_player_who_was_dropped_learns_why_and_queues_again(server, client, carry):
    game = await client.quick_match()
    watch = game.watch()
    await next_of(watch)
    await watch.aclose()
    await until(lambda: not open_watches(server))
    await server.advance(14)
    with refused("BAD_CREDENTIAL") as caught:
        await next_of(carry(client, game).watch())
    assert caught.value.metadata["cause"] == "DROPPED_FROM_QUEUE"
    again = await client.quick_match(previous_token=game.credential)
    assert (await again.get()).you.seat


async def test_declining_a_rematch_frees_the_seat(client):
    ann, bob = await two_seats(client)
    await bob.leave()
    rematch = await ann.rematch()
    assert await bob.decline_rematch() == bob.view
    answers = [seat.rematch for seat in bob.view.seats]
    assert answers == [pb.REMATCH_STATUS_ACCEPTED, pb.REMATCH_STATUS_DECLINED]
    assert not (await rematch.get()).seats[1].held
