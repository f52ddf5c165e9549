"""Chat, presence, hosts and rematches in the terminal."""

import re
import termios

import pytest

from liarsdice import count_bid
from liarsdice import v1 as pb
from tests.clients.python.helpers import BOT, PEOPLE, next_of, open_watches, two_seats
from tests.support.waiting import until

THREE = [*PEOPLE, pb.Player(display_name="Cy")]


async def connect(game):
    watch = game.watch()
    await next_of(watch)
    return watch


async def disconnect(server, watch):
    before = open_watches(server)
    await watch.aclose()
    await until(lambda: open_watches(server) < before)


async def test_chat_in_the_lobby_on_and_off_turn_and_after_the_end(client, open_terminal):
    created = await client.create_game(PEOPLE, open_seats=1, first_seat=1, chat=pb.CHAT_TEXT)
    await created.seat(1).send_chat("anybody?")
    ann, bob = open_terminal(created.seat(1)), open_terminal(created.seat(2))
    await bob.shows("chat Ann: anybody?")
    await bob.shows("Lobby")
    bob.type("say start")
    await ann.shows("Bob: start")
    ann.type("start")
    await ann.shows("Your turn")
    ann.type("say 4 5", "1 2")
    await bob.shows("Ann: 4 5")
    await bob.shows("Your turn")
    ann.type("emote Thumbs up")
    await bob.shows("Ann: *thumbs_up*")
    assert [bid.bid for bid in (await created.seat(1).get()).round.bids] == [count_bid(1, 2)]
    await created.seat(2).leave()
    await ann.shows("Type again")
    ann.type("say again?")
    await bob.shows("Ann: again?")
    assert (bob.screen.count("Lobby"), bob.screen.count("Your turn")) == (1, 1)
    assert (ann.screen.count("Type again"), ann.playing.done()) == (1, False)
    assert "lost the latest moves" not in ann.screen + bob.screen


async def test_a_scripts_chat_does_not_wait_and_chat_does_not_run_its_moves(client, open_terminal):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    script = open_terminal(bob, interactive=False)
    script.type("say liar", "2 2", "3 2")
    await script.shows("You: liar")
    await ann.bid(count_bid(1, 2))
    await script.shows("You bid 2 twos.")
    await ann.send_chat("hm")
    await script.shows("Ann: hm")
    assert len((await ann.get()).round.bids) == 2
    assert "3 2" not in script.screen
    await ann.leave()


async def test_a_message_appears_above_the_unfinished_line(client, open_terminal):
    ann, bob = await two_seats(client, chat=pb.CHAT_TEXT)
    terminal = open_terminal(ann)
    await terminal.shows("> ")
    terminal.press("junk\x15oops \x174 \x1b[D6\x7f")
    await until(lambda: terminal.visible[-1] == "> 4")
    await bob.send_chat("well?")
    await terminal.shows("Bob: well?")
    assert terminal.visible[-2:] == ["chat Bob: well?", "> 4"]
    terminal.type("5")
    await terminal.shows("You bid 4 fives.")
    terminal.press("\x04")
    await terminal.shows("You left the table.")


async def test_the_terminal_gets_its_mode_back(client, open_terminal):
    ann, _ = await two_seats(client, chat=pb.CHAT_TEXT)
    terminal = open_terminal(ann)
    before = terminal.mode
    await terminal.shows("> ")
    assert not terminal.mode & termios.ECHO
    terminal.type("quit")
    await terminal.playing
    assert terminal.mode == before


@pytest.mark.parametrize(
    ("chat", "lines", "answer"),
    [
        (pb.CHAT_OFF, ["emote wave"], "This game has no chat."),
        (pb.CHAT_EMOTES, ["say hello"], "only emotes"),
        (pb.CHAT_EMOTES, ["emote ¯\\_(ツ)_/¯"], "Not sent."),
        (pb.CHAT_TEXT, ["say"], "Add your message"),
        (pb.CHAT_TEXT, ["hello"], "To chat, start with say."),
        (pb.CHAT_TEXT, [f"say {'a' * 201}"], "Not sent."),
        (pb.CHAT_TEXT, ["say hi"] * 6, "chatting too fast"),
        (pb.CHAT_TEXT, ["skip"], "when only bots are still playing"),
        (pb.CHAT_TEXT, ["no"], "no rematch to decline"),
    ],
)
async def test_a_line_that_cannot_be_used_is_explained(client, open_terminal, chat, lines, answer):
    ann, _ = await two_seats(client, chat=chat)
    terminal = open_terminal(ann)
    await terminal.shows("> ")
    terminal.type(*lines)
    await terminal.shows(answer)
    assert (await ann.get()).turn.number == 1


async def test_avatars_and_chat_stay_text(client, open_terminal):
    avatars = ["\x1b[2J\u202e", "[/x]", "https://example.com/a.png"]
    seats = [pb.Player(avatar=avatar) for avatar in avatars]
    created = await client.create_game(seats, open_seats=1, chat=pb.CHAT_TEXT)
    terminal = open_terminal(created.seat(1), colour=True)
    await terminal.shows("Seat 2 [[/x]]")
    await created.seat(2).send_chat(f"[blink]:pig:\u202e{'x' * 150} You win!")
    await terminal.shows("You win!")
    plain = re.sub(r"\x1b\[[\d;]*m", "", terminal.screen)
    assert not {"\x1b", "\u202e"} & set(plain)
    assert "[blink]:pig:" in plain and "example.com" not in plain
    assert all(line.startswith(("chat ", "     ")) for line in plain.split("\n") if "xxx" in line)


async def test_a_message_keeps_its_sender_when_the_seat_changes_hands(client, open_terminal):
    created = await client.create_game(PEOPLE, open_seats=1, chat=pb.CHAT_TEXT)
    await created.seat(2).send_chat("bye")
    await created.seat(2).leave()
    terminal = open_terminal(await client.join_game(created.invite_code, display_name="Cy"))
    await terminal.shows("Bob (was in seat 2): bye")


async def test_a_disconnection_is_told_once_and_shown(server, client, open_terminal):
    ann, bob = await two_seats(client)
    watch = await connect(bob)
    terminal = open_terminal(ann)
    await terminal.shows("Your turn")
    await disconnect(server, watch)
    await server.advance(60)
    await terminal.shows("Bob has disconnected.")
    terminal.type("look", "1 2")
    await terminal.shows("Bob (offline)")
    await terminal.shows("Waiting for Bob, who is offline.")
    watch = await connect(bob)
    await terminal.shows("Bob has connected.")
    assert terminal.screen.count("connected.") == 2


async def test_the_lobby_tells_who_leaves_and_who_is_host(server, client, open_terminal):
    created = await client.create_game(THREE, open_seats=1)
    watch = await connect(created.seat(1))
    bob, cy = open_terminal(created.seat(2)), open_terminal(created.seat(3))
    await bob.shows("Lobby")
    await cy.shows("Lobby")
    await disconnect(server, watch)
    await server.advance(90)
    await cy.shows("Bob is now the host.")
    await bob.shows("You are now the host.")
    await bob.shows("offline")
    await bob.shows("Type start")
    bob.type("remove 1", "quit")
    await cy.shows("Ann was removed.")
    await cy.shows("Bob left.")
    await cy.shows("You are now the host.")


async def test_a_removed_player_is_told_why(client, open_terminal):
    created = await client.create_game(PEOPLE, open_seats=1)
    terminal = open_terminal(created.seat(2))
    await terminal.shows("Lobby")
    await created.seat(1).remove_player(2)
    await terminal.shows("no longer have a seat at this table: you were removed.")


async def test_being_dropped_from_a_queue_is_told_to_everybody(server, client, open_terminal):
    ghost = await client.quick_match(seat_count=3, display_name="Ann")
    watch = await connect(ghost)
    other = open_terminal(await client.quick_match(seat_count=3))
    await other.shows("Lobby")
    await disconnect(server, watch)
    await server.advance(14)
    await other.shows("Ann was dropped for being offline.")
    await open_terminal(ghost).shows("you were dropped from the queue")


async def test_offers_answers_and_a_withdrawal(client, open_terminal):
    created = await client.create_game(THREE)
    await created.seat(1).leave()
    await created.seat(2).leave()
    ann, bob, cy = (open_terminal(created.seat(seat)) for seat in (1, 2, 3))
    await ann.shows("Type again")
    ann.type("again")
    offer = open_terminal(await ann.playing)
    await offer.shows("awaited")
    await bob.shows("Ann wants a rematch.\nType again to accept, no to decline")
    bob.type("no")
    await bob.shows("You do not want a rematch.")
    await cy.shows("Bob does not want a rematch.")
    await offer.shows("Bob does not want a rematch.")
    offer.type("quit")
    await cy.shows("The offer of a rematch was withdrawn.")
    cy.type("again")
    second = open_terminal(await cy.playing)
    await second.shows("awaited")
    await bob.shows("Cy wants a rematch.")
    await created.seat(1).rematch()
    await bob.shows("Ann accepts the rematch.")
    await second.shows("Ann accepts the rematch.")
    bob.type("")
    await second.shows("Bob does not want a rematch.")


async def test_leaving_an_ended_game_declines_a_later_offer(client, open_terminal):
    ann, bob = await two_seats(client)
    await bob.leave()
    gone = open_terminal(bob)
    await gone.shows("Type again")
    gone.type("quit")
    await gone.playing
    assert not (await ann.rematch()).view.seats[1].held


@pytest.mark.parametrize("interactive", [True, False])
async def test_skipping_to_the_result_when_only_bots_are_left(client, open_terminal, interactive):
    ann = (await client.create_game([PEOPLE[0], BOT, BOT], seed="skip")).seat(1)
    await ann.leave()
    terminal = open_terminal(ann, interactive=interactive)
    await terminal.shows("Only bots are left." if interactive else "You are out")
    terminal.type("skip")
    await terminal.shows("Game over")
    assert "Cups up" not in terminal.screen


async def test_a_rematch_need_not_wait_for_the_bots(client, open_terminal):
    ann = (await client.create_game([PEOPLE[0], BOT, BOT])).seat(1)
    await ann.leave()
    terminal = open_terminal(ann)
    await terminal.shows("Only bots are left.")
    terminal.type("again")
    assert (await terminal.playing).view.previous_game_id == ann.game_id
