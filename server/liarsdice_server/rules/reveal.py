"""Reveals the cups after a call, and works out which dice match the bid."""

from liarsdice_server.rules.bids import (
    FACES,
    HAND_RANK,
    Category,
    Count,
    Hand,
    Sum,
    best_hand,
    matches,
)
from liarsdice_server.rules.events import Cup
from liarsdice_server.rules.state import Game, still_in

_MATCHING_FACES = {
    (face, wild_ones): frozenset(die for die in FACES if matches(die, face, wild_ones))
    for face in FACES
    for wild_ones in (False, True)
}


def lift_cups(game: Game, caller: int) -> tuple[tuple[Cup, ...], int | Hand | None, int]:
    """Returns the cups (the caller's first), the actual count, total or hand, and the surplus.

    The surplus is how far the actual value exceeds the bid. It is negative if the bid was false.
    """
    standing = game.round.bids[-1]
    bid = standing.bid
    players = still_in(game.players)
    first = players.index(game.player(caller))
    lifted = [(p.seat, p.shown + p.cup) for p in players[first:] + players[:first]]

    if isinstance(bid, Count):
        is_match = _MATCHING_FACES[bid.face, game.round.wild_ones].__contains__
        cups = [Cup(seat, dice, tuple(map(is_match, dice))) for seat, dice in lifted]
        count = sum([cup.matching.count(True) for cup in cups])
        return tuple(cups), count, count - bid.quantity

    if isinstance(bid, Sum):
        cups = [Cup(seat, dice, (True,) * len(dice)) for seat, dice in lifted]
        total = sum([sum(cup.dice) for cup in cups])
        return tuple(cups), total, total - bid.total

    hand = best_hand(game.player(standing.seat).cup)
    used = () if hand is None else FACES if hand.category == Category.STRAIGHT else hand.faces
    cups = [
        Cup(seat, dice, tuple([seat == standing.seat and die in used for die in dice]))
        for seat, dice in lifted
    ]
    return tuple(cups), hand, (-1 if hand is None else HAND_RANK[hand]) - HAND_RANK[bid]
