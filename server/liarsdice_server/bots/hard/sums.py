"""The worth of each move in the sum endgame: two players, and one unseen die."""

from collections.abc import Iterator

from liarsdice_server.bots import probability as chances
from liarsdice_server.bots.hard import opponent_model as rivals
from liarsdice_server.rules import Call, Move, Observation, Raise, Sum
from liarsdice_server.rules.bids import FACES, MAX_TOTAL

# How likely a total is to a player, by the total and then by their die.
_PLAIN_ODDS = {
    total: [min(max(7 - (total - die), 0), 6) / 6 for die in FACES]
    for total in range(MAX_TOTAL + 1)
}
_CALLS = {total: list(map(rivals.would_call, odds)) for total, odds in _PLAIN_ODDS.items()}
_MODEST = 0.5  # for each safe rung that a bid leaves unused, a die is this much less likely


def priced_moves(observation: Observation) -> Iterator[tuple[float, Move]]:
    (own,) = observation.cup
    belief = _rivals_die(observation)
    standing = observation.round.bids[-1].bid if observation.round.bids else None
    if isinstance(standing, Sum) and observation.legal.can_call_liar:
        yield -_if_called(standing.total, own, belief), Call.LIAR
    for bid in observation.legal.bids():
        assert isinstance(bid, Sum)
        yield _worth_of_bid(bid.total, own, belief), Raise(bid)


def _worth_of_bid(total: int, own: int, belief: list[float]) -> float:
    """Play the round out, against a rival who either calls or raises by one."""
    if total == MAX_TOTAL:
        return _if_called(total, own, belief)
    calls = [chance * call for chance, call in zip(belief, _CALLS[total], strict=True)]
    raises = [chance - call for chance, call in zip(belief, calls, strict=True)]
    reply = -_if_called(total + 1, own, raises)
    if total + 2 <= MAX_TOTAL:
        reply = max(reply, _worth_of_bid(total + 2, own, raises))
    return _if_called(total, own, calls) + reply


def _if_called(total: int, own: int, belief: list[float]) -> float:
    """The worth of a call to the bidder, weighted by the chance of each die."""
    return sum([p if own + die >= total else -p for die, p in enumerate(belief, 1)])


def _rivals_die(observation: Observation) -> list[float]:
    weights = [1.0] * len(FACES)
    for placed in observation.round.bids[-2:]:
        assert isinstance(placed.bid, Sum)
        total = placed.bid.total
        for die, true in enumerate(_PLAIN_ODDS[total], 1):
            if placed.seat == observation.seat:
                weights[die - 1] *= rivals.would_let_pass(true)
            else:
                weights[die - 1] *= rivals.would_bid(true) * _MODEST ** max(die + 2 - total, 0)
    return chances.normalised(weights)
