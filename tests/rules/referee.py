"""A second implementation of the rules, written from the manual, to check the engine against."""

from liarsdice_server.rules import (
    Count,
    Hand,
    Palifico,
    RaiseRule,
    RoundKind,
    SpotOn,
    Sum,
    Variant,
    best_hand,
)


def stakes(game):
    return {p.seat: p.lives or len(p.cup + p.shown) for p in game.players if not p.place}


def left(seats, seat):
    return min((other for other in seats if other > seat), default=min(seats))


def may_bid(game, bid):
    last = game.round.bids[-1].bid if game.round.bids else None
    if game.round.kind == RoundKind.HAND:
        return isinstance(bid, Hand) and (not last or _hand_rank(bid) > _hand_rank(last))
    if game.round.kind == RoundKind.SUM:
        return isinstance(bid, Sum) and (last.total if last else 1) < bid.total <= 12
    if not isinstance(bid, Count) or not 1 <= bid.quantity <= sum(stakes(game).values()):
        return False
    wild = game.round.wild_ones
    stars = game.rules.variant == Variant.CALL_MY_BLUFF
    if not last:
        return bid.face != 1 or not wild or stars
    if bid.face == last.face:
        return bid.quantity > last.quantity
    if game.round.kind == RoundKind.PALIFICO:
        return False
    if game.rules.raise_rule == RaiseRule.FACE_FIRST:
        order = (2, 3, 4, 5, 6, 1) if wild else (1, 2, 3, 4, 5, 6)
        return order.index(bid.face) > order.index(last.face)
    if wild and bid.face == 1:
        return bid.quantity > last.quantity / 2 if stars else bid.quantity >= last.quantity / 2
    if wild and last.face == 1:
        return bid.quantity >= 2 * last.quantity + (0 if stars else 1)
    return (bid.quantity, bid.face) > (last.quantity, last.face)


def may_call_spot_on(game, seat):
    seats = stakes(game)
    callers = {SpotOn.ON_TURN: [game.turn_seat], SpotOn.ANY_PLAYER: seats}
    return (
        seat in callers.get(game.rules.spot_on, ())
        and bool(game.round.bids)
        and game.round.bids[-1].seat != seat
        and len(seats) > 2
        and game.round.kind != RoundKind.PALIFICO
    )


def after_call(game, caller, *, spot_on):
    """Returns the remaining players' stakes, and the seat that opens if it is still in."""
    bidder = game.round.bids[-1].seat
    surplus = _surplus(game)
    winner, loser = (caller, bidder) if surplus < 0 else (bidder, caller)
    after = stakes(game)
    if spot_on:
        after[caller] = min(after[caller] + (-1 if surplus else 1), game.rules.starting_dice)
        opener = caller
    elif game.rules.variant == Variant.CALL_MY_BLUFF:
        for seat in [loser] if surplus else after.keys() - {bidder}:
            after[seat] -= abs(surplus) or 1
        opener = winner
    elif game.rules.variant == Variant.BUILD_UP:
        after[loser] = (after[loser] + 1) % 6
        opener = loser
    else:
        after[loser] -= 1
        opener = loser
    return {seat: stake for seat, stake in after.items() if stake > 0}, opener


def kind_of_round(rules, stakes, first_drop_to_one_die):
    if rules.variant == Variant.COMMON_HAND:
        return RoundKind.HAND
    if rules.sum_endgame and len(stakes) == sum(stakes.values()) == 2:
        return RoundKind.SUM
    enabled = rules.palifico == Palifico.ALWAYS or (
        rules.palifico == Palifico.THREE_OR_MORE and len(stakes) > 2
    )
    return RoundKind.PALIFICO if enabled and first_drop_to_one_die else RoundKind.NORMAL


def _surplus(game):
    standing = game.round.bids[-1]
    bid = standing.bid
    if isinstance(bid, Hand):
        held = best_hand(game.player(standing.seat).cup)
        return 1 if held and _hand_rank(held) >= _hand_rank(bid) else -1
    dice = [die for player in game.players for die in player.cup + player.shown]
    if isinstance(bid, Sum):
        return sum(dice) - bid.total
    wild = dice.count(1) if game.round.wild_ones and bid.face != 1 else 0
    return dice.count(bid.face) + wild - bid.quantity


def _hand_rank(hand):
    return hand.category, hand.faces
