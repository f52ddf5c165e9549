"""MEDIUM: makes the move that the plain odds say is least likely to lose. It reads nobody."""

from random import Random

from liarsdice_server.bots.bid_odds import odds
from liarsdice_server.bots.moves import least_raises, worth_showing
from liarsdice_server.rules import Bid, Call, Count, Move, Observation, Raise

_SAFE = 0.8  # it skips the rungs that are likelier than this
_CALLED = 0.5  # a false raise costs nothing unless it is called


def move(observation: Observation, rng: Random) -> Move:
    legal = observation.legal
    options: list[tuple[float, Move]] = []
    if raises := least_raises(legal):
        rng.shuffle(raises)
        likeliest = max(raises, key=lambda bid: odds(observation, bid)[0])
        bid = _highest_safe(observation, likeliest)
        show = worth_showing(observation, bid.face) if isinstance(bid, Count) else ()
        options.append((1 - _CALLED * (1 - odds(observation, likeliest)[0]), Raise(bid, show)))
    if observation.round.bids:
        true, exact = odds(observation, observation.round.bids[-1].bid, standing=True)
        if legal.can_call_liar:
            options.append((1 - true, Call.LIAR))
        if legal.can_call_spot_on:
            options.append((exact, Call.SPOT_ON))
    return max(options, key=lambda option: option[0])[1]


def _highest_safe(observation: Observation, least: Bid) -> Bid:
    """Climb from `least` on the same face, total or hand for as long as that stays safe."""
    higher = observation.legal.bids()
    if isinstance(least, Count):
        most = observation.legal.count_bids[0].max_quantity
        higher = (Count(quantity, least.face) for quantity in range(least.quantity, most + 1))
    highest = least
    for bid in higher:
        if odds(observation, bid)[0] < _SAFE:
            break
        highest = bid
    return highest
