"""The worth of each move in Common hand, where a claim is about the bidder's own dice."""

from collections.abc import Iterator

from liarsdice_server.bots.probability import HAND_AT_LEAST, HAND_EXACTLY, NO_HAND, hand_rank
from liarsdice_server.rules import Call, Hand, Move, Observation, Raise
from liarsdice_server.rules.bids import HAND_RANK

_NAMES_OWN_HAND = 0.5  # how often a player who can raise truly claims all that they hold
_BLUFFS = 0.4  # how often one who cannot raises all the same
_NEXT_RUNG = 0.7  # other claims are each this much rarer than the one below
_ALWAYS_DOUBTED = 0.15


def priced_moves(observation: Observation) -> Iterator[tuple[float, Move]]:
    share = 1 / (len(observation.players) - 1)
    claims = [HAND_RANK[p.bid] for p in observation.round.bids[-2:] if isinstance(p.bid, Hand)]
    if observation.legal.can_call_liar:
        true = _honest(claims[-1], claims[0] if len(claims) > 1 else NO_HAND)
        yield (1 - true) * share - true, Call.LIAR
    held = hand_rank(observation.cup)
    for hand in observation.legal.hand_bids:
        rank = HAND_RANK[hand]
        # A player who cannot beat a claim has little choice but to call it.
        stuck = 1 - HAND_AT_LEAST[rank] + HAND_EXACTLY[rank]
        call = stuck * (1 - _BLUFFS * HAND_AT_LEAST[rank]) + (1 - stuck) * _ALWAYS_DOUBTED
        yield call * (share if held >= rank else -1), Raise(hand)


def _honest(claim: int, previous: int) -> float:
    """The chance that `claim` is true, given that its bidder had to beat `previous`."""
    creeping = (1 - _NEXT_RUNG) * _NEXT_RUNG ** (claim - previous - 1)
    true = (
        _NAMES_OWN_HAND * HAND_EXACTLY[claim]
        + (1 - _NAMES_OWN_HAND) * HAND_AT_LEAST[claim] * creeping
    )
    # With no claim to call, an opener who holds nothing has to bluff.
    bluffs = 1 if previous == NO_HAND else _BLUFFS
    false = (1 - HAND_AT_LEAST[previous + 1]) * bluffs * creeping
    return true / (true + false)
