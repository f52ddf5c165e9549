"""All else that can befall a table. `Sitting` checks the rebuilt view after each change."""

import random
from hashlib import sha256

import pytest

from liarsdice import v1 as pb
from liarsdice_server import audit, rules
from liarsdice_server.tables.commands import dispatch as requests
from liarsdice_server.tables.commands import join as joining
from liarsdice_server.tables.commands import rematch
from liarsdice_server.tables.encoding.messages import bid_message
from liarsdice_server.tables.policy import MINUTE
from tests.audit.session import NOON, PLATFORM, POLICY, Sitting, entropy, eventful_game, people

BOT = pb.Player(bot_level=pb.BOT_LEVEL_EASY)


def verified_kinds(sitting):
    audit.verify(sitting.record())
    return {event.WhichOneof("kind") for event in sitting.events}


def join(sitting, player_id):
    request = pb.JoinGameRequest(as_player_id=player_id, display_name=player_id)
    sitting.take(joining.join(sitting.table, request, PLATFORM, sitting.now, POLICY))


def tick_to_the_end(sitting):
    while not sitting.table.ending:
        sitting.tick()


def test_a_lobby_that_starts_with_gaps():
    sitting = Sitting(seats=people(2), open_seats=4, first_seat=4)
    for player_id in ("p3", "p4", "p5"):
        join(sitting, player_id)
    sitting.do(requests.LEAVE_GAME, pb.LeaveGameRequest(as_player_id="p1"))
    sitting.do(requests.REMOVE_PLAYER, pb.RemovePlayerRequest(seat=3))
    assert sitting.view.host_seat == 2
    sitting.do(requests.START_GAME, pb.StartGameRequest())
    assert ([seat.seat for seat in sitting.view.seats], sitting.view.turn.seat) == ([2, 4, 5], 4)
    sitting.do(requests.REMOVE_PLAYER, pb.RemovePlayerRequest(seat=5))
    sitting.play_out()
    assert verified_kinds(sitting) >= {"player_joined", "player_left", "round_voided"}


def test_a_quick_match_that_bots_fill():
    request = pb.QuickMatchRequest(as_player_id="p1", rules={"starting_dice": 1})
    opened = joining.open_quick_match(request, PLATFORM, entropy(random.Random(0)), NOON, POLICY)
    sitting = Sitting(change=opened)
    assert sitting.view.HasField("fill_time")
    tick_to_the_end(sitting)
    assert verified_kinds(sitting) >= {"player_joined", "cups_revealed"}


def test_timeouts_an_outage_and_coming_back():
    sitting = Sitting(seats=people(3), timing={"turn_limit": {"seconds": 5}})
    sitting.tick(late=MINUTE)
    while not sitting.view.seats[0].away:
        sitting.tick()
    sitting.do(requests.RECLAIM_SEAT, pb.ReclaimSeatRequest(as_player_id="p1"))
    tick_to_the_end(sitting)
    assert verified_kinds(sitting) >= {"clock_restarted", "away_changed"}


def test_forfeits():
    timing = {"turn_limit": {"seconds": 5}, "on_timeout": pb.ON_TIMEOUT_FORFEIT}
    sitting = Sitting(seats=people(3), timing=timing)
    tick_to_the_end(sitting)
    assert "cups_revealed" not in verified_kinds(sitting)
    assert [seat.out_reason for seat in sitting.view.seats].count(pb.OUT_REASON_TIMED_OUT) == 2


@pytest.mark.parametrize("open_seats", [0, 1])
@pytest.mark.parametrize("reason", [pb.END_REASON_ABORTED, pb.END_REASON_IDLE])
def test_a_game_or_a_lobby_that_is_cut_short(open_seats, reason):
    bluff = {"variant": pb.VARIANT_CALL_MY_BLUFF}
    sitting = Sitting(seats=people(2), open_seats=open_seats, rules=bluff)
    while not open_seats and not any(seat.shown_dice for seat in sitting.view.seats):
        sitting.do(*sitting.random_move())
    if reason == pb.END_REASON_ABORTED:
        sitting.do(requests.ABORT_GAME, pb.AbortGameRequest(reason="closing"))
    tick_to_the_end(sitting)
    assert sitting.view.end_reason == reason
    assert "game_ended" in verified_kinds(sitting)


def test_the_round_limit():
    sitting = Sitting(seats=people(3), rules={"variant": pb.VARIANT_PERUDO})
    while not sitting.table.ending:
        game = sitting.table.game
        dice = [die for player in game.players for die in player.cup]
        counts = [rules.Count(dice.count(face) + dice.count(1), face) for face in range(2, 7)]
        quantity, face = max((count.quantity, count.face) for count in counts)
        # Every call is right but the last, whose cost no deal reports.
        bid = bid_message(rules.Count(quantity - (game.round.number == 1000), face))
        move = {"as_player_id": f"p{game.turn_seat}", "turn_number": game.turn_number}
        sitting.do(requests.SUBMIT_BID, pb.SubmitBidRequest(bid=bid, **move))
        turn = sitting.view.turn
        move = {"as_player_id": f"p{turn.seat}", "turn_number": turn.number}
        sitting.do(requests.CALL_SPOT_ON, pb.CallSpotOnRequest(**move))
    assert sitting.view.end_reason == pb.END_REASON_ROUND_LIMIT
    assert sorted(seat.dice_count for seat in sitting.view.seats) == [4, 5, 5]
    audit.verify(sitting.record())


def test_a_rematch_and_the_game_before_it():
    first = eventful_game()
    fetched_earlier = first.record().view
    wish = rematch.wish_for(first.table, pb.RematchRequest(as_player_id="p2"), PLATFORM, first.now)
    opened = rematch.open_rematch(first.table, wish, entropy(first.rng), first.now, POLICY)
    first.take(rematch.announce(first.table, wish, first.now, POLICY))
    assert "rematch_opened" in verified_kinds(first)
    audit.verify(audit.Record(fetched_earlier, first.events))

    second = Sitting(change=opened)
    assert [seat.held for seat in second.view.seats] == [True, False, True, True]
    join(second, "p3")
    second.do(requests.START_GAME, pb.StartGameRequest())
    second.play_out()
    assert "cups_revealed" in verified_kinds(second)


def test_a_chosen_seed_is_hashed_as_the_manual_says():
    sitting = Sitting(seats=[BOT, BOT], seed="héllo")
    tick_to_the_end(sitting)
    assert sitting.view.fairness.server_seed == sha256("héllo".encode()).hexdigest()
    audit.verify(sitting.record())
