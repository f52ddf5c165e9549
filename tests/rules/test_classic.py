import pytest

from liarsdice_server.refusal import Reason
from liarsdice_server.rules import (
    Call,
    Count,
    Cup,
    Legal,
    Revealed,
    RoundKind,
    RoundStarted,
    Rules,
    Started,
    Sum,
    WentOut,
    Won,
    legal_moves,
    start,
)
from tests.rules.play import Play, all_twos, refused


def twenty_dice(**options):
    return Play(*["23456"] * 4, **options)


@pytest.mark.parametrize("bid", [(4, 5), (4, 6), (5, 2), (6, 3), (2, 1)])
def test_legal_after_four_fours(bid):
    assert twenty_dice().bid(4, 4).bid(*bid).game.round.bids[-1].bid == Count(*bid)


@pytest.mark.parametrize(
    ("bid", "message"),
    [
        ((4, 3), "after 4 fours, bid at least 5 threes"),
        ((4, 4), "after 4 fours, bid at least 5 fours"),
        ((3, 6), "after 4 fours, bid at least 4 sixes"),
        ((1, 1), "after 4 fours, bid at least 2 ones"),
        ((21, 6), "only 20 dice are in play; bid at most 20 sixes"),
    ],
)
def test_illegal_after_four_fours(bid, message):
    play = twenty_dice().bid(4, 4)
    with refused(Reason.ILLEGAL_BID, message):
        play.bid(*bid)


def test_minimum_raises_after_four_fives():
    assert twenty_dice().bid(4, 5).min_quantities() == {1: 2, 2: 5, 3: 5, 4: 5, 5: 5, 6: 4}


@pytest.mark.parametrize(("quantity", "ones"), list(enumerate([1, 1, 2, 2, 3, 3, 4, 4], 1)))
@pytest.mark.parametrize("face", range(2, 7))
def test_minimum_ones_after_another_face(quantity, face, ones):
    assert twenty_dice().bid(quantity, face).min_quantities()[1] == ones


@pytest.mark.parametrize(("ones", "others"), list(enumerate([3, 5, 7, 9, 11, 13, 15, 17], 1)))
def test_minimum_bids_after_ones(ones, others):
    minimums = twenty_dice().bid(1, 2).bid(ones, 1).min_quantities()
    assert minimums == {1: ones + 1} | dict.fromkeys(range(2, 7), others)


def test_a_round_cannot_open_on_ones():
    with refused(Reason.ILLEGAL_BID, "cannot open on wild ones"):
        twenty_dice().bid(3, 1)


@pytest.mark.parametrize("bid", [(0, 3), (-1, 3), (2, 0), (2, 7)])
def test_a_malformed_bid_is_invalid_rather_than_illegal(bid):
    with refused(Reason.INVALID_BID):
        twenty_dice().bid(*bid)


def test_a_sum_is_illegal_in_a_round_of_counts():
    with refused(Reason.ILLEGAL_BID, "a bid in this round is a count; bid 1 two, for example"):
        twenty_dice().claim(Sum(7))


def test_only_liar_is_legal_after_the_highest_bid():
    play = Play("2", "3").bid(2, 6)
    assert play.min_quantities() == {1: 1}
    with refused(Reason.ILLEGAL_BID, "after 2 sixes, no bid on fives is left; bid 1 one"):
        play.bid(2, 5)
    assert play.bid(2, 1).legal() == Legal(can_call_liar=True)
    with refused(Reason.ILLEGAL_BID, "after 2 ones, no raise is left; call Liar"):
        play.bid(3, 1)


def test_there_is_no_call_before_the_first_bid():
    with refused(Reason.NO_STANDING_BID):
        twenty_dice().liar()


def test_only_the_player_on_turn_moves():
    play = twenty_dice().bid(1, 2)
    with refused(Reason.NOT_YOUR_TURN, "seat 2"):
        play.bid(1, 2, seat=3)
    with refused(Reason.NOT_YOUR_TURN):
        play.liar(seat=1)
    assert [legal_moves(play.game, seat) for seat in (0, 1, 3, 4)] == [Legal()] * 4


def test_turn_order_skips_gaps_and_wraps_around():
    play = Play("2", "2", "2", seats=[2, 5, 9], first_seat=5)
    assert [play.bid(1, face).game.turn_seat for face in (2, 3, 4)] == [9, 2, 5]
    assert play.game.turn_number == 4


def test_a_false_bid_costs_the_bidder_a_die_and_they_open():
    play = Play("14", "23", "46").bid(4, 4).liar()
    cups = (
        Cup(2, (2, 3), (False, False)),
        Cup(3, (4, 6), (True, False)),
        Cup(1, (1, 4), (True, True)),
    )
    assert play.events == (
        Revealed(1, Call.LIAR, 2, 1, Count(4, 4), True, 3, cups, ((1, -1),)),
        RoundStarted(2, RoundKind.NORMAL, True, ((1, 1, 0), (2, 2, 0), (3, 2, 0))),
    )
    assert (play.game.turn_seat, play.game.turn_number) == (1, 3)


@pytest.mark.parametrize("quantity", [2, 3])
def test_an_exact_or_higher_count_is_a_true_bid(quantity):
    play = Play("14", "23", "46").bid(quantity, 4).liar()
    assert not play.reveal.caller_was_right
    assert (play.counts, play.game.turn_seat) == ([2, 1, 2], 2)


def test_a_one_counts_once_in_a_bid_on_ones():
    play = Play("112", "345").bid(1, 2).bid(3, 1).liar()
    assert (play.reveal.actual, play.reveal.caller_was_right) == (2, True)


def test_the_caller_can_go_out_and_never_plays_again():
    play = Play("44", "2", "33").bid(2, 4).liar()
    assert play.events[1] == WentOut(2, 3)
    assert (play.counts, play.game.turn_seat) == ([2, 0, 2], 3)
    assert [play.bid(1, face).game.turn_seat for face in (2, 3, 4)] == [1, 3, 1]
    assert play.legal(2) == Legal()


def test_places_follow_the_order_of_going_out():
    play = Play("3", "3", "333").bid(1, 6).liar().bid(1, 6)
    last_round = play.game.round
    assert play.liar().events[1:] == (WentOut(2, 2), Won(3))
    assert (play.places, play.counts) == ([3, 2, 1], [0, 0, 3])
    assert (play.game.winner_seat, play.game.turn_seat, play.game.round) == (3, 0, last_round)
    assert [legal_moves(play.game, seat) for seat in range(4)] == [Legal()] * 4


def test_players_tied_for_the_highest_opening_roll_reroll():
    throws = [{1: 5, 2: 2, 3: 5, 4: 5}, {1: 1, 3: 4, 4: 4}, {3: 2, 4: 3}]

    def dice(round_number, seat, throw, count):
        return (throws[throw][seat],) if round_number == 0 else (2,) * count

    game, events = start(Rules(), [1, 2, 3, 4], 0, dice)
    assert events[0] == Started(4, tuple(tuple(throw.items()) for throw in throws))
    assert (game.turn_seat, game.turn_number, game.round.number) == (4, 1, 1)
    assert [len(player.cup) for player in game.players] == [5] * 4


def test_nobody_rolls_when_the_first_seat_is_given():
    assert start(Rules(), [1, 2], 2, all_twos)[1][0] == Started(2, ())


@pytest.mark.parametrize(
    ("seats", "first_seat", "reason"),
    [
        ([1], 1, Reason.NOT_ENOUGH_PLAYERS),
        (range(1, 22), 1, Reason.INVALID_FIELD),
        ([1, 3], 2, Reason.INVALID_FIELD),
    ],
)
def test_invalid_seats_are_refused_at_the_start(seats, first_seat, reason):
    with refused(reason):
        start(Rules(), seats, first_seat, all_twos)
