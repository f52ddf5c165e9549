import re

import pytest

from liarsdice import Client, count_bid
from liarsdice import v1 as pb
from liarsdice.terminal.formatting import Words, harmless, percent
from tests.clients.python.helpers import BOT, KEY, NO_WAITING, PATIENT, PEOPLE, two_seats
from tests.terminal.driver import Seat


@pytest.fixture
async def client(server):
    async with Client(server.address, retry=PATIENT) as client:
        yield client


@pytest.fixture
async def sit(client):
    seats = []

    def sit(game, interactive=True, **options):
        seats.append(Seat(game, interactive=interactive, **options))
        return seats[-1]

    yield sit
    for seat in seats:
        await seat.close()


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (pb.Rules(starting_dice=1, sum_endgame=True), ["on their total", "the dice add up to"]),
        (pb.Rules(variant="VARIANT_PERUDO", starting_dice=2), ["Palifico: nothing is wild"]),
        (pb.Rules(variant="VARIANT_BUILD_UP", starting_dice=4), ["gain", "ones are wild"]),
        (pb.Rules(variant="VARIANT_CALL_MY_BLUFF", starting_dice=2), ["stars are wild", "show"]),
        (pb.Rules(variant="VARIANT_COMMON_HAND", lives=2), ["a higher hand", "1 life"]),
    ],
)
async def test_a_script_plays_every_variant_to_the_end(client, sit, rules, expected):
    bots = [BOT] * (1 if rules.sum_endgame else 2)
    created = await client.create_game([PEOPLE[0], *bots], rules=rules, timing=NO_WAITING, seed="s")
    seat = sit(created.seat(1), interactive=False)
    seat.type(*["help", "odds", "liar", "7", "pair 2", "1 2"] * 50)
    await seat.playing
    for text in [*expected, "Cups up", "Game over"]:
        assert text in seat.screen
    assert "left the table" not in seat.screen


async def test_a_round_with_mistakes_odds_and_a_marked_reveal(server, client, sit):
    server.dice.load({1: [1, 2, 3, 5, 5], 2: [2, 2, 4, 5, 6]})
    ann, bob = await two_seats(client)
    seat = sit(bob)
    await seat.shows("Your cup: 2  2  4  5  6")
    seat.type("liar")
    await seat.shows("Waiting for Ann.")
    await ann.bid(count_bid(4, 5))
    await seat.shows("Ann bids 4 fives.")
    legal = "Bid at least 2 ones, 4 sixes, 5 twos, 5 threes, 5 fours or 5 fives (up to 10)."
    await seat.shows(f"{legal}\nYou can call liar.")
    for line, answer in [("3x6", "4 sixes."), ("eh", "not understand"), ("calza", "without Spot")]:
        seat.type(line)
        await seat.shows(answer)
        await seat.shows(legal)
    seat.type("odds")
    await seat.shows("4 fives: 21% true, 16% exactly right.")
    await seat.shows("sixes    4:  21%   5:   5%")
    seat.type("odds 2 twos")
    await seat.shows("2 twos: 100% true")
    seat.type("dudo")
    await seat.shows("You   2  2  4 [5] 6")
    await seat.shows("Ann  [1] 2  3 [5][5]")
    await seat.shows("The bid was 4 fives, and 4 dice match.")
    await seat.shows("You lose 1 die.")


async def test_showing_dice(server, client, sit):
    server.dice.load({1: [1, 2, 3, 5, 5]})
    ann, _ = await two_seats(client, rules=pb.Rules(variant=pb.VARIANT_CALL_MY_BLUFF))
    seat = sit(ann)
    await seat.shows("Your turn")
    seat.type("3 fives show 5 *", "look")
    await seat.shows("You bid 3 fives, showing")
    await seat.shows("5 dice, showing")
    assert sorted(ann.view.seats[0].shown_dice) == [1, 5]


async def test_spot_on_out_of_turn(server, client, sit):
    server.dice.load({1: [2] * 5, 2: [3] * 5, 3: [4] * 5})
    rules = pb.Rules(spot_on=pb.SPOT_ON_ANY_PLAYER)
    created = await client.create_game([*PEOPLE, pb.Player()], rules=rules, first_seat=1)
    seat = sit(created.seat(3))
    await created.seat(1).bid(count_bid(5, 2))
    await seat.shows("Ann bids 5 twos.")
    await seat.shows("You can call spot on.")
    seat.type("spot on")
    await seat.shows("You were right.")


async def test_hosting_joining_leaving_and_a_rematch(client, sit):
    created = await client.create_game(PEOPLE[:1], open_seats=2)
    host = sit(created.seat(1))
    await host.shows(f"play --join {created.invite_code}")
    guest = sit(await client.join_game(created.invite_code, display_name="Bob"))
    await guest.shows("Waiting for the game to start.")
    await host.shows("Bob")
    host.type("start")
    await guest.shows("Round 1, 10 dice")
    guest.end_input()
    await guest.shows("You left the table.")
    await host.shows("Bob is out (left the table), in place 2.")
    await host.shows("You win!")
    host.type("again")
    second = sit(await host.playing)
    await second.shows("awaited")
    second.type("fill")
    await second.shows("Round 1")


async def test_a_guest_who_is_removed_is_told(client, sit):
    created = await client.create_game(PEOPLE, open_seats=1)
    host, guest = sit(created.seat(1)), sit(created.seat(2))
    await guest.shows("Lobby")
    host.type("remove 2")
    await guest.shows("You no longer have a seat")
    assert await guest.playing is None


async def test_a_scripts_moves_wait_in_the_lobby_and_for_their_turn(client, sit):
    created = await client.create_game(PEOPLE[:1], open_seats=1, first_seat=2)
    seat = sit(created.seat(1), interactive=False)
    seat.type("\ufeffliar\r")
    seat.end_input()
    await seat.shows("Lobby")
    bob = await client.join_game(created.invite_code)
    await bob.bid(count_bid(1, 2))
    await seat.shows("You call Liar!")
    await seat.shows("You left the table.")


async def test_the_clock_and_coming_back(server, client, sit):
    timing = pb.Timing(turn_limit={"seconds": 600}, reveal_pause={})
    ann, _ = await two_seats(client, timing=timing, seed="away")
    seat = sit(ann)
    await seat.shows(" s) > ")
    while not (await client.resume(ann.credential)).view.seats[0].away:
        await server.advance(600)
    await seat.shows("(out of time, so a bot moved)")
    await seat.shows("You are away, and a bot stands in. Type back")
    seat.type("back")
    await seat.shows("You are back.")


async def test_other_peoples_words_stay_text(start_server, sit):
    server = await start_server(api_keys=(KEY,))
    names = ["Ann", "[bold red]x[/] [/oops] :pig:", "[link=file:///]y", "you"]
    async with Client(server.address, credential=KEY, retry=PATIENT) as platform:
        created = await platform.create_game([pb.Player(display_name=name) for name in names])
        seat = sit(created.seat(1), colour=True)
        await seat.shows("Round 1")
        seat.type("look")
        await seat.shows("5 dice")
        await platform.game(created.game_id).abort("[blink]rain")
        await seat.shows("no winner: [blink]rain.")
        seat.type("")
        await seat.playing
    assert all(name in seat.screen for name in [*names[1:], "you (seat 4)"])
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]*m", "", seat.screen)


def test_control_characters_are_replaced_and_every_script_is_kept():
    view = pb.GameView(seats=[pb.Seat(seat=1, display_name="\x1b[2J\x9b\r\n\u202e\u2028!")])
    assert Words(view).name(1) == "\ufffd[2J" + "\ufffd" * 5 + "!"
    for name in ("Zoë", "李雷", "\u0645\u06cc\u200c\u062e", "\U0001f3f4\u200d\u2620\ufe0f"):
        assert harmless(name) == name


def test_only_what_is_certain_reads_as_certain():
    assert [percent(p) for p in (0, 0.005, 0.006, 0.5, 0.996, 1)] == (
        ["0%", "<1%", "1%", "50%", ">99%", "100%"]
    )
