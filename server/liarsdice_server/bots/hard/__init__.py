"""HARD: reads the bids so far as evidence, and prices every move in dice won or lost."""

from random import Random

from liarsdice_server.bots.hard import counts, hands, sums
from liarsdice_server.rules import Move, Observation, RoundKind

_PRICED_MOVES = {
    RoundKind.NORMAL: counts.priced_moves,
    RoundKind.PALIFICO: counts.priced_moves,
    RoundKind.SUM: sums.priced_moves,
    RoundKind.HAND: hands.priced_moves,
}
# In dice. Moves this close in worth are picked at random, so it bluffs where bluffing is cheap.
_WHIM = 0.03


def move(observation: Observation, rng: Random) -> Move:
    priced = _PRICED_MOVES[observation.round.kind](observation)
    return max(priced, key=lambda option: rng.gauss(option[0], _WHIM))[1]
