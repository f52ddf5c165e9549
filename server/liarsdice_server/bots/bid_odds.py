"""The probability that a bid is true, based only on the dice that one seat can see."""

from collections.abc import Sequence
from itertools import product

from liarsdice_server.bots import probability
from liarsdice_server.rules import Bid, Count, Hand, Observation, Sum
from liarsdice_server.rules.bids import FACES, HAND_RANK


def odds(observation: Observation, bid: Bid, *, standing: bool = False) -> tuple[float, float]:
    """Returns the probabilities that a bid is true, and that it is exactly right.

    The bid must be well formed and of the round's kind. A hand bid is about its bidder's dice, so
    `standing` says whether it is the standing bid or one that this seat might make.
    """
    return odds_of_each(observation, [bid], standing=standing)[0]


def odds_of_each(
    observation: Observation, bids: Sequence[Bid], *, standing: bool = False
) -> list[tuple[float, float]]:
    """The same for many bids. It looks at the table once, and at a repeated bid once."""
    seen = list(observation.cup)
    in_play = 0
    for player in observation.players:
        seen += player.shown
        in_play += player.dice_count
    unseen = in_play - len(seen)
    found: dict[Bid, tuple[float, float]] = {}
    for bid in set(bids):
        if isinstance(bid, Hand):
            found[bid] = _hand_odds(observation, bid, standing)
        elif isinstance(bid, Sum):
            found[bid] = _sum_odds(bid, seen, unseen)
        else:
            found[bid] = _count_odds(bid, seen, unseen, observation.round.wild_ones)
    return [found[bid] for bid in bids]


def count_matches(dice: Sequence[int], face: int, wild_ones: bool) -> int:
    return dice.count(face) + (dice.count(1) if wild_ones and face != 1 else 0)


def _count_odds(bid: Count, seen: list[int], unseen: int, wild_ones: bool) -> tuple[float, float]:
    needed = bid.quantity - count_matches(seen, bid.face, wild_ones)
    p = probability.match_probability(bid.face, wild_ones)
    return probability.at_least(needed, unseen, p), probability.exactly(needed, unseen, p)


def _sum_odds(bid: Sum, seen: list[int], unseen: int) -> tuple[float, float]:
    totals = [sum(seen) + sum(roll) for roll in product(FACES, repeat=unseen)]
    enough = sum([total >= bid.total for total in totals])
    return enough / len(totals), totals.count(bid.total) / len(totals)


def _hand_odds(observation: Observation, hand: Hand, standing: bool) -> tuple[float, float]:
    rank = HAND_RANK[hand]
    bids = observation.round.bids
    is_opponents_bid = standing and bool(bids) and bids[-1].seat != observation.seat
    if is_opponents_bid or not observation.cup:
        return probability.HAND_AT_LEAST[rank], probability.HAND_EXACTLY[rank]
    held = probability.hand_rank(observation.cup)
    return float(held >= rank), float(held == rank)
