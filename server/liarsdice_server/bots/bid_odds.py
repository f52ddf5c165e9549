"""The probability that a bid is true, based only on the dice that one seat can see."""

from collections.abc import Iterable
from itertools import product

from liarsdice_server.bots import probability
from liarsdice_server.rules import Bid, Count, Hand, Observation, Sum
from liarsdice_server.rules.bids import FACES, HAND_RANK


def odds(observation: Observation, bid: Bid, *, standing: bool = False) -> tuple[float, float]:
    """Returns the probabilities that a bid is true, and that it is exactly right.

    The bid must be well formed and of the round's kind. A hand bid is about its bidder's dice, so
    `standing` says whether it is the standing bid or one that this seat might make.
    """
    if isinstance(bid, Hand):
        return _hand_odds(observation, bid, standing)
    seen = list(observation.cup)
    in_play = 0
    for player in observation.players:
        seen += player.shown
        in_play += player.dice_count
    unseen = in_play - len(seen)
    if isinstance(bid, Sum):
        totals = [sum(seen) + sum(roll) for roll in product(FACES, repeat=unseen)]
        enough = sum([total >= bid.total for total in totals])
        return enough / len(totals), totals.count(bid.total) / len(totals)
    return _count_odds(bid, seen, unseen, observation.round.wild_ones)


def count_matches(dice: Iterable[int], face: int, wild_ones: bool) -> int:
    return len([die for die in dice if die == face or (wild_ones and die == 1)])


def _count_odds(bid: Count, seen: list[int], unseen: int, wild_ones: bool) -> tuple[float, float]:
    needed = bid.quantity - count_matches(seen, bid.face, wild_ones)
    p = probability.match_probability(bid.face, wild_ones)
    return probability.at_least(needed, unseen, p), probability.exactly(needed, unseen, p)


def _hand_odds(observation: Observation, hand: Hand, standing: bool) -> tuple[float, float]:
    rank = HAND_RANK[hand]
    bids = observation.round.bids
    is_opponents_bid = standing and bool(bids) and bids[-1].seat != observation.seat
    if is_opponents_bid or not observation.cup:
        return probability.HAND_AT_LEAST[rank], probability.HAND_EXACTLY[rank]
    held = probability.hand_rank(observation.cup)
    return float(held >= rank), float(held == rank)
