"""What a call of Liar is worth to each side, from the variant's own penalties."""

from functools import cache
from itertools import pairwise

from liarsdice_server.frozen import Frozen
from liarsdice_server.rules import Variant
from liarsdice_server.rules.variants import VARIANTS
from liarsdice_server.rules.variants.classic import Challenge

MAX_AT_STAKE = 3  # a count that is further than this from the bid is too rare to price
CALLER, BIDDER = 1, 2


class Payoffs(Frozen, frozen=True):
    """The worth of a challenge as a staircase, so that its mean takes only a few tail chances."""

    base: float  # when the count is far under the bid
    steps: tuple[tuple[int, float], ...]  # once the count is this much over the bid, add this


@cache
def payoffs_for(side: int, variant: Variant, players: int, caller: int, bidder: int) -> Payoffs:
    """`caller` and `bidder` are the dice that each can lose, up to MOST_AT_STAKE."""
    seats = tuple(range(1, players + 1))

    def value(surplus: int) -> float:
        penalties = VARIANTS[variant].penalties(Challenge(CALLER, BIDDER, surplus, seats))
        own = abs(penalties.pop(side, 0))
        # A rival's loss is shared among all who stand to gain by it.
        return sum(map(abs, penalties.values())) / (players - 1) - own

    values = [(surplus, value(surplus)) for surplus in range(-bidder, caller + 1)]
    steps = [(at, high - low) for (_, low), (at, high) in pairwise(values) if high != low]
    return Payoffs(values[0][1], tuple(steps))
