"""Refusals for illegal moves. Each message says what to do instead, using only public facts."""

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.rules.bids import PLURAL, Bid, Count, Sum, describe
from liarsdice_server.rules.legal import Legal, why_not_spot_on
from liarsdice_server.rules.options import SpotOn
from liarsdice_server.rules.state import Game, RoundKind


def not_your_turn(game: Game) -> Refusal:
    return Refusal(Reason.NOT_YOUR_TURN, f"it is seat {game.turn_seat}'s turn; wait for yours")


def no_standing_bid() -> Refusal:
    return Refusal(Reason.NO_STANDING_BID, "there is no bid to call yet; place the first bid")


def illegal_bid(game: Game, legal: Legal, bid: Bid) -> Refusal:
    return Refusal(Reason.ILLEGAL_BID, _illegal_bid_message(game, legal, bid))


def cannot_show(game: Game, legal: Legal) -> Refusal:
    if not game.rules.show_and_reroll:
        message = "this game is played without show_and_reroll; bid without showing dice"
    elif not legal.can_show_dice:
        message = "your last hidden die must stay hidden; bid without showing dice"
    else:
        message = "show only dice that are in your cup, and keep at least one hidden"
    return Refusal(Reason.ILLEGAL_BID, message)


def cannot_call_spot_on(game: Game, seat: int) -> Refusal:
    spot_on = game.rules.spot_on
    if seat != game.turn_seat and spot_on != SpotOn.ANY_PLAYER:
        return not_your_turn(game)
    how_to_enable = "with rules.spot_on set to SPOT_ON_ON_TURN or SPOT_ON_ANY_PLAYER"
    if spot_on is None:
        message = (
            f"VARIANT_{game.rules.variant.name} has no Spot On; "
            f"to play it, create a classic or Perudo game {how_to_enable}"
        )
    elif spot_on == SpotOn.OFF:
        message = f"Spot On is off in this game; to play it, create a game {how_to_enable}"
    elif not game.round.bids:
        return no_standing_bid()
    else:
        message = why_not_spot_on(game, seat)
    return Refusal(Reason.SPOT_ON_NOT_ALLOWED, message)


def _illegal_bid_message(game: Game, legal: Legal, bid: Bid) -> str:
    standing = describe(game.round.bids[-1].bid) if game.round.bids else ""
    after = f"after {standing}, " if standing else ""
    lowest = next(legal.bids(), None)
    if lowest is None:
        return f"{after}no raise is left; call Liar"
    if type(bid) is not type(lowest):
        claim = {Count: "a count", Sum: "a sum"}.get(type(lowest), "a hand")
        return f"a bid in this round is {claim}; {after}bid {describe(lowest)}, for example"
    if not isinstance(bid, Count):
        return f"{after}bid at least {describe(lowest)}"
    for span in legal.count_bids:
        if span.face == bid.face:
            if bid.quantity < span.min_quantity:
                return f"{after}bid at least {describe(Count(span.min_quantity, bid.face))}"
            highest = describe(Count(span.max_quantity, bid.face))
            return f"only {span.max_quantity} dice are in play; bid at most {highest}"
    if not standing:
        return "a round cannot open on wild ones; bid on a face from 2 to 6"
    if game.round.kind == RoundKind.PALIFICO:
        return f"a Palifico round keeps its first face; {after}bid at least {describe(lowest)}"
    return f"{after}no bid on {PLURAL[bid.face]} is left; bid {describe(lowest)}, for example"
