"""Wrappers that play like another strategy and record measurements of it."""

from random import Random
from time import thread_time

from liarsdice_server.bots.bid_odds import count_matches
from liarsdice_server.bots.tournament import Share, Strategy
from liarsdice_server.rules import Count, Move, Observation, Raise

_NOT_WILD = range(2, 7)


class DecisionTimer:
    """Records each decision's CPU time, which excludes other programs on the machine."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self.seconds: list[float] = []
        # A busy host can inflate any one timing, so slow decisions are timed again.
        self.slowest_repeated = 0.0

    def __call__(self, observation: Observation, rng: Random) -> Move:
        move, seconds = self._timed(observation, rng)
        self.seconds.append(seconds)
        if seconds > self.slowest_repeated:
            _, again = self._timed(observation, Random(0))
            self.slowest_repeated = max(self.slowest_repeated, min(seconds, again))
        return move

    def _timed(self, observation: Observation, rng: Random) -> tuple[Move, float]:
        began = thread_time()
        return self._strategy(observation, rng), thread_time() - began


class Tells:
    """Records how much the face of each bid reveals about the cup, in games with wild ones."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self.best = Share()  # no other face has more matches in the cup
        self.empty = Share()  # the cup has no match at all

    def __call__(self, observation: Observation, rng: Random) -> Move:
        move = self._strategy(observation, rng)
        if isinstance(move, Raise) and isinstance(move.bid, Count) and move.bid.face != 1:
            self._record(observation, self._face_to_record(move.bid.face, rng))
        return move

    def _face_to_record(self, named: int, rng: Random) -> int:
        return named

    def _record(self, observation: Observation, face: int) -> None:
        held = {other: count_matches(observation.cup, other, wild_ones=True) for other in _NOT_WILD}
        self.best.add(held[face] == max(held.values()))
        self.empty.add(held[face] == 0)


class BlindTells(Tells):
    """Records a random face instead: the score of a player whose bids reveal nothing."""

    def _face_to_record(self, named: int, rng: Random) -> int:
        return rng.choice(_NOT_WILD)
