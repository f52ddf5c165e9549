from collections import Counter
from itertools import product

import pytest

from liarsdice_server.refusal import Reason
from liarsdice_server.rules import (
    HANDS,
    BidPlaced,
    Category,
    Count,
    Cup,
    Hand,
    Legal,
    Sum,
    Variant,
    WentOut,
    Won,
    best_hand,
    check_bid,
    describe,
    observe,
)
from tests.rules.play import Play, faces, refused

PAIR, TWO_PAIR, THREE, STRAIGHT, FULL_HOUSE, FOUR, FIVE = Category


def bluff(*cups, **options):
    return Play(*cups, variant=Variant.CALL_MY_BLUFF, **options)


def common_hand(*cups, **options):
    return Play(*cups, variant=Variant.COMMON_HAND, **options)


class TestBuildUp:
    def test_the_loser_gains_a_die_and_opens(self):
        play = Play("3", "4", variant=Variant.BUILD_UP).bid(1, 3).liar()
        assert (play.reveal.changes, play.counts, play.game.turn_seat) == (((2, 1),), [1, 2], 2)

    def test_a_sixth_die_puts_the_player_out(self):
        play = Play("3333", "4", "4", variant=Variant.BUILD_UP).bid(1, 6).liar()
        assert play.counts == [5, 1, 1]
        play.bid(1, 6).liar()
        assert (play.reveal.changes, play.events[1]) == (((1, 1),), WentOut(1, 3))
        assert (play.counts, play.game.turn_seat) == ([0, 1, 1], 2)
        assert play.legal().count_bids[0].max_quantity == 2


class TestCallMyBluff:
    @pytest.mark.parametrize("stars", range(1, 6))
    def test_stars_can_open_and_rank_one_step_below_classic_ones(self, stars):
        def minimums_after(*bid):
            return bluff(*["23456"] * 3).bid(*bid).min_quantities()

        assert minimums_after(stars, 1) == {1: stars + 1} | dict.fromkeys(range(2, 7), 2 * stars)
        assert minimums_after(2 * stars - 1, 6)[1] == stars
        assert minimums_after(2 * stars, 2)[1] == stars + 1

    @pytest.mark.parametrize(
        ("quantity", "changes", "opener"),
        [
            (6, ((1, -2),), 2),
            (1, ((2, -3),), 1),
            (4, ((2, -1), (3, -1)), 1),
            (12, ((1, -4),), 2),  # the bid is off by eight, but the bidder has only four dice
        ],
    )
    def test_a_challenge_costs_the_difference_and_its_winner_opens(self, quantity, changes, opener):
        play = bluff("1442", "4235", "2356").bid(quantity, 4).liar()
        assert (play.reveal.changes, play.game.turn_seat) == (changes, opener)
        assert play.reveal.caller_was_right == (quantity > 4)

    def test_players_who_go_out_together_share_the_better_place(self):
        play = bluff("44", "2", "33", "5").bid(2, 4).liar()
        assert play.events[1:3] == (WentOut(2, 3), WentOut(4, 3))
        assert play.leave(3).places == [1, 3, 2, 3]

    def test_an_exact_count_can_put_everyone_else_out(self):
        play = bluff("44", "2", "3").bid(2, 4).liar()
        assert play.events[1:] == (WentOut(2, 2), WentOut(3, 2), Won(1))

    def test_shown_dice_stay_visible_and_count_and_the_rest_are_rerolled(self):
        play = bluff("13446", "555")
        play.dice = lambda round_number, seat, throw, count: (7 - throw if throw else 2,) * count
        assert play.bid(3, 4, show="41").events == (BidPlaced(1, Count(3, 4), (1, 4)),)
        assert play.game.player(1).cup == (6, 6, 6)
        play.bid(3, 5).bid(4, 6, show="6")
        assert observe(play.game, 0).players[0].shown == (1, 4, 6)
        assert play.liar().reveal.cups[1] == Cup(
            1, (1, 4, 6, 5, 5), (True, False, True, False, False)
        )
        assert (play.game.player(1).shown, play.counts) == ((), [3, 3])
        assert play.bid(1, 2).bid(2, 2, show="2").game.player(1).cup == (6, 6)

    @pytest.mark.parametrize("show", ["5", "33", "344", "3444", "0", "7"])
    def test_an_invalid_choice_of_dice_to_show_is_refused(self, show):
        with refused(Reason.ILLEGAL_BID, "in your cup, and keep at least one hidden"):
            bluff("344", "55").bid(1, 4, show=show)

    @pytest.mark.parametrize(
        ("play", "message"),
        [
            (bluff("4", "55"), "last hidden die"),
            (bluff("44", "55", show_and_reroll=False), "without show_and_reroll"),
            (Play("44", "55"), "without show_and_reroll"),
        ],
    )
    def test_showing_is_refused_when_it_is_not_allowed(self, play, message):
        assert not play.legal().can_show_dice
        with refused(Reason.ILLEGAL_BID, message):
            play.bid(1, 4, show="4")

    def test_nothing_can_be_shown_when_no_raise_is_left(self):
        assert bluff("44", "55").bid(4, 1).legal() == Legal(can_call_liar=True)


class TestCommonHand:
    def test_the_71_claims_run_from_low_to_high(self):
        assert list(HANDS) == sorted(set(HANDS), key=lambda hand: (hand.category, hand.faces))
        assert list(Counter(hand.category for hand in HANDS).values()) == [6, 15, 6, 2, 30, 6, 6]

    def test_every_roll_falls_in_its_known_category(self):
        hands = [best_hand(dice) for dice in product(range(1, 7), repeat=5)]
        assert set(hands) == {None, *HANDS}
        assert Counter(hand and hand.category for hand in hands) == {
            None: 480,
            PAIR: 3600,
            TWO_PAIR: 1800,
            THREE: 1200,
            STRAIGHT: 240,
            FULL_HOUSE: 300,
            FOUR: 150,
            FIVE: 6,
        }

    @pytest.mark.parametrize(
        ("dice", "description"),
        [
            ("11346", "a pair of ones"),
            ("25256", "two pair, fives and twos"),
            ("44416", "three fours"),
            ("54321", "a straight to five"),
            ("23456", "a straight to six"),
            ("62262", "a full house, twos over sixes"),
            ("33313", "four threes"),
            ("66666", "five sixes"),
        ],
    )
    def test_best_hand(self, dice, description):
        assert describe(best_hand(faces(dice))) == description

    def test_a_claim_must_outrank_the_standing_one(self):
        play = common_hand("12346", "12346")
        assert play.legal() == Legal(hand_bids=HANDS)
        play.claim(Hand(STRAIGHT, (6,)))
        with refused(Reason.ILLEGAL_BID, "bid at least a full house, ones over twos"):
            play.claim(Hand(THREE, (6,)))
        with refused(Reason.ILLEGAL_BID, "a bid in this round is a hand"):
            play.bid(5, 6)
        assert play.claim(HANDS[-1]).legal() == Legal(can_call_liar=True)

    @pytest.mark.parametrize(
        ("claim", "loser"),
        [
            (Hand(PAIR, (6,)), 2),
            (Hand(TWO_PAIR, (5, 2)), 2),
            (Hand(TWO_PAIR, (5, 3)), 1),
            (Hand(THREE, (5,)), 1),  # the one is not wild, and the caller's fives do not help
        ],
    )
    def test_only_the_bidders_dice_count_and_the_loser_loses_a_life(self, claim, loser):
        play = common_hand("12255", "55555").claim(claim).liar()
        assert (play.reveal.actual, play.reveal.changes) == (Hand(TWO_PAIR, (5, 2)), ((loser, -1),))
        assert [cup.matching for cup in play.reveal.cups] == [(False,) * 5, (False, *[True] * 4)]
        assert (play.game.player(loser).lives, play.game.turn_seat) == (2, loser)
        assert play.counts == [5, 5]

    def test_no_combination_fails_the_lowest_claim_and_the_last_life_ends_the_game(self):
        play = common_hand("12346", "55555", lives=1).claim(HANDS[0]).liar()
        assert (play.reveal.actual, play.game.winner_seat, play.counts) == (None, 2, [0, 5])


@pytest.mark.parametrize(
    ("bid", "message"),
    [
        (Sum(1), "from 2 to 12"),
        (Sum(13), "from 2 to 12"),
        (Hand(0, (3,)), "category"),
        (Hand(8, (3,)), "category"),
        (Hand(PAIR, ()), "one face"),
        (Hand(PAIR, (3, 3)), "one face"),
        (Hand(FIVE, (7,)), "from 1 to 6"),
        (Hand(TWO_PAIR, (2, 5)), "the higher first"),
        (Hand(STRAIGHT, (4,)), "5 or 6"),
        (Hand(FULL_HOUSE, (4, 4)), "two different faces"),
    ],
)
def test_a_malformed_sum_or_hand_is_invalid(bid, message):
    with refused(Reason.INVALID_BID, message):
        check_bid(bid)
