"""HARD: reads the bids so far as evidence, and prices every move in dice won or lost."""

from random import Random

from liarsdice_server.bots.hard import counts, hands, sums
from liarsdice_server.rules import Move, Observation, RoundKind

_SCORERS = {
    RoundKind.NORMAL: counts.scored_moves,
    RoundKind.PALIFICO: counts.scored_moves,
    RoundKind.SUM: sums.scored_moves,
    RoundKind.HAND: hands.scored_moves,
}
# In dice. Moves this close in worth are picked at random, so it bluffs where bluffing is cheap.
_NOISE = 0.03


def move(observation: Observation, rng: Random) -> Move:
    scored = _SCORERS[observation.round.kind](observation)
    return max(scored, key=lambda option: rng.gauss(option[0], _NOISE))[1]
