"""What the round's bids say about the dice that HARD cannot see."""

from collections.abc import Sequence
from functools import lru_cache

from liarsdice_server.bots import probability as chances
from liarsdice_server.bots.bid_odds import matching
from liarsdice_server.bots.hard import opponent_model as rivals
from liarsdice_server.rules import Count, Observation, RaiseRule, RoundKind

_BIDS_READ = 8
_RIVALS_READ = 5  # bounds the time that a decision takes at a large table
_FACES_READ = 3
_MEANT = 0.7  # the chance that a face is named because of a die that matches it
_FADES = 0.4  # and that is multiplied by this for each face that the bidder has named since
_WILD_SHARE = 0.1  # how often that die is a wild one


class Reading:
    """The bids of the last few turns, as evidence of their bidders' cups."""

    def __init__(self, observation: Observation) -> None:
        self.wild_ones = observation.round.wild_ones
        self.last_face = _last_face(observation)
        self.shown = [die for player in observation.players for die in player.shown]
        self.hidden = {p.seat: p.dice_count - len(p.shown) for p in observation.players}
        self.all_hidden = sum(self.hidden.values())
        # Whoever has shown dice has rolled the rest again, so their bids say nothing of the cup.
        readable = {
            p.seat for p in observation.players if p.seat != observation.seat and not p.shown
        }
        # By seat, latest first: each bid that it made, and the one that it let pass to do so.
        self.turns: dict[int, list[tuple[Count, Count | None]]] = {}
        self._chosen: dict[int, list[int]] = {}  # the faces that it named of its own accord
        bids = observation.round.bids
        for index in reversed(range(len(bids))[-_BIDS_READ:]):
            seat, bid = bids[index].seat, bids[index].bid
            before = bids[index - 1].bid if index else None
            if len(self.turns) == _RIVALS_READ and seat not in self.turns:
                break
            if seat in readable and isinstance(bid, Count):
                passed = before if isinstance(before, Count) else None
                self.turns.setdefault(seat, []).append((bid, passed))
                if bid.face != self.last_face or not passed:
                    self._chosen.setdefault(seat, []).append(bid.face)

    def spread(self, seat: int, face: int) -> Sequence[float]:
        """The chance that exactly 0, 1, ... of a rival's hidden dice match `face`."""
        hidden = self.hidden[seat]
        turns = self.turns.get(seat, [])
        named = tuple(dict.fromkeys(self._chosen.get(seat, [])))[: min(hidden, _FACES_READ)]
        weights = _given_faces_named(named, hidden, face, self.wild_ones)
        # Only the latest of each counts: a higher bid on a face says all that a lower one did.
        made = next((bid for bid, _ in turns if bid.face == face), None)
        passed = next((bid for _, bid in turns if bid and bid.face == face), None)
        if not made and not passed:
            return weights
        chance = chances.match_chance(face, self.wild_ones)
        shown = matching(self.shown, face, self.wild_ones)
        unseen = self.all_hidden - hidden
        updated = list(weights)
        for bid, likelihood in ((made, rivals.would_bid), (passed, rivals.would_let_pass)):
            if bid:
                for held in range(hidden + 1):
                    true = chances.at_least(bid.quantity - shown - held, unseen, chance)
                    updated[held] *= likelihood(true)
        return chances.normalised(updated)


def _last_face(observation: Observation) -> int | None:
    """The face, if there is one, from which no raise leads to another."""
    if observation.round.kind == RoundKind.PALIFICO:
        opening = observation.round.bids[0].bid if observation.round.bids else None
        return opening.face if isinstance(opening, Count) else None
    if observation.rules.raise_rule == RaiseRule.FACE_FIRST:
        return 1 if observation.round.wild_ones else 6
    return None


@lru_cache(maxsize=8192)
def _given_faces_named(
    named: tuple[int, ...], hidden: int, face: int, wild_ones: bool
) -> tuple[float, ...]:
    """Each face named probably accounts for one die of the cup; the other dice are unknown."""
    chance = chances.match_chance(face, wild_ones)
    weights = chances.spread(hidden - len(named), chance)
    meant = _MEANT
    for other in named:
        if_meant = matching([other], face, wild_ones) or _WILD_SHARE * wild_ones
        match = meant * if_meant + (1 - meant) * chance
        weights = tuple(chances.combined(weights, (1 - match, match)))
        meant *= _FADES
    return weights
