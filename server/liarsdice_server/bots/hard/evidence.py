"""What the round's bids say about the dice that HARD cannot see."""

from collections.abc import Sequence
from functools import lru_cache

from liarsdice_server.bots import probability
from liarsdice_server.bots.bid_odds import count_matches
from liarsdice_server.bots.hard import opponent_model
from liarsdice_server.rules import Count, Observation, RaiseRule, RoundKind

_MAX_BIDS = 8
_MAX_OPPONENTS = 5  # bounds the time that a decision takes at a large table
_MAX_FACES = 3
_HONEST_RATE = 0.7  # the chance that a face is named because of a die that matches it
_HONESTY_DECAY = 0.4  # and that is multiplied by this for each face that the bidder has named since
_WILD_SHARE = 0.1  # how often that die is a wild one


class BidEvidence:
    """The bids of the last few turns, as evidence of their bidders' cups."""

    def __init__(self, observation: Observation) -> None:
        self.wild_ones = observation.round.wild_ones
        self.top_face = _top_face(observation)
        self.shown = [die for player in observation.players for die in player.shown]
        self.hidden = {p.seat: p.dice_count - len(p.shown) for p in observation.players}
        self.all_hidden = sum(self.hidden.values())
        # Whoever has shown dice has rolled the rest again, so their bids say nothing of the cup.
        informative = {
            p.seat for p in observation.players if p.seat != observation.seat and not p.shown
        }
        # By seat, latest first: each bid that it made, and the one that it let pass to do so.
        self.turns: dict[int, list[tuple[Count, Count | None]]] = {}
        self._chosen: dict[int, list[int]] = {}  # the faces that it named of its own accord
        bids = observation.round.bids
        for index in reversed(range(len(bids))[-_MAX_BIDS:]):
            seat, bid = bids[index].seat, bids[index].bid
            before = bids[index - 1].bid if index else None
            if len(self.turns) == _MAX_OPPONENTS and seat not in self.turns:
                break
            if seat in informative and isinstance(bid, Count):
                previous = before if isinstance(before, Count) else None
                self.turns.setdefault(seat, []).append((bid, previous))
                if bid.face != self.top_face or previous is None:
                    self._chosen.setdefault(seat, []).append(bid.face)

    def match_pmf(self, seat: int, face: int) -> Sequence[float]:
        """The chance that exactly 0, 1, ... of a rival's hidden dice match `face`."""
        hidden = self.hidden[seat]
        turns = self.turns.get(seat, [])
        named = tuple(dict.fromkeys(self._chosen.get(seat, [])))[: min(hidden, _MAX_FACES)]
        weights = _pmf_given_named_faces(named, hidden, face, self.wild_ones)
        # Only the latest of each counts: a higher bid on a face says all that a lower one did.
        made = next((bid for bid, _ in turns if bid.face == face), None)
        previous = next((bid for _, bid in turns if bid and bid.face == face), None)
        if not made and not previous:
            return weights
        p = probability.match_probability(face, self.wild_ones)
        shown = count_matches(self.shown, face, self.wild_ones)
        unseen = self.all_hidden - hidden
        updated = list(weights)
        for bid, likelihood in (
            (made, opponent_model.bid_likelihood),
            (previous, opponent_model.no_call_probability),
        ):
            if bid:
                for held in range(hidden + 1):
                    p_true = probability.at_least(bid.quantity - shown - held, unseen, p)
                    updated[held] *= likelihood(p_true)
        return probability.normalised(updated)


def _top_face(observation: Observation) -> int | None:
    """The face, if there is one, from which no raise leads to another."""
    if observation.round.kind == RoundKind.PALIFICO:
        opening = observation.round.bids[0].bid if observation.round.bids else None
        return opening.face if isinstance(opening, Count) else None
    if observation.rules.raise_rule == RaiseRule.FACE_FIRST:
        return 1 if observation.round.wild_ones else 6
    return None


@lru_cache(maxsize=8192)
def _pmf_given_named_faces(
    named: tuple[int, ...], hidden: int, face: int, wild_ones: bool
) -> tuple[float, ...]:
    """Each face named probably accounts for one die of the cup; the other dice are unknown."""
    p = probability.match_probability(face, wild_ones)
    weights = probability.binomial_pmf(hidden - len(named), p)
    p_honest = _HONEST_RATE
    for other in named:
        if_honest = count_matches([other], face, wild_ones) or _WILD_SHARE * wild_ones
        p_match = p_honest * if_honest + (1 - p_honest) * p
        weights = tuple(probability.convolve(weights, (1 - p_match, p_match)))
        p_honest *= _HONESTY_DECAY
    return weights
