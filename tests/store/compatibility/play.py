"""Plays a game's people with a fixed strategy, and lets time pass for its bots."""

from liarsdice import Client, Retry, legal_bids
from liarsdice import v1 as pb
from tests.support.waiting import WAIT_LIMIT

KEY = "the-platforms-api-key"


def client_of(server):
    return Client(server.address, credential=KEY, retry=Retry(attempts=1, timeout=WAIT_LIMIT))


async def play_until(server, game, seats, condition):
    """`seats` maps a person's seat to their handle. Returns the view that met the condition."""
    while not condition(view := await game.get()):
        assert view.state == pb.GAME_STATE_PLAYING, "the game ended first"
        seat = seats.get(view.turn.seat)
        if seat is None:
            await server.advance(4)
            continue
        you = (await seat.get()).you
        bids = legal_bids(you.legal)
        if bids and len(view.round.bids) < 2:
            await seat.bid(bids[0], show_dice=you.dice[:1] if you.legal.can_show_dice else ())
        else:
            await seat.call_liar()
    return view


def is_over(view):
    return view.state in (pb.GAME_STATE_FINISHED, pb.GAME_STATE_ABORTED)
