"""What a call of Liar is worth to each side, from the variant's own penalties."""

from functools import cache
from itertools import pairwise

from liarsdice_server.frozen import Frozen
from liarsdice_server.rules import Variant
from liarsdice_server.rules.variants import VARIANTS
from liarsdice_server.rules.variants.classic import Challenge

MOST_AT_STAKE = 3  # a count that is further than this from the bid is too rare to price
CALLER, BIDDER = 1, 2


class Stakes(Frozen, frozen=True):
    """The worth of a challenge as a staircase, so that its mean takes only a few tail chances."""

    base: float  # when the count is far under the bid
    steps: tuple[tuple[int, float], ...]  # once the count is this much over the bid, add this


@cache
def stakes_for(side: int, variant: Variant, players: int, caller: int, bidder: int) -> Stakes:
    """`caller` and `bidder` are the dice that each can lose, up to MOST_AT_STAKE."""
    seats = tuple(range(1, players + 1))

    def worth(surplus: int) -> float:
        penalties = VARIANTS[variant].penalties(Challenge(CALLER, BIDDER, surplus, seats))
        own = abs(penalties.pop(side, 0))
        # A rival's loss is shared among all who stand to gain by it.
        return sum(map(abs, penalties.values())) / (players - 1) - own

    stairs = [(surplus, worth(surplus)) for surplus in range(-bidder, caller + 1)]
    steps = [(at, high - low) for (_, low), (at, high) in pairwise(stairs) if high != low]
    return Stakes(stairs[0][1], tuple(steps))
