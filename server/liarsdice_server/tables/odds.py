"""GetOdds, computed from what one seat can see."""

from liarsdice import v1 as pb
from liarsdice_server import bots
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.rules import Count, Hand, RoundKind, Sum, observe
from liarsdice_server.tables import fields
from liarsdice_server.tables.encoding.messages import bid_from, bid_message
from liarsdice_server.tables.preconditions import running_game
from liarsdice_server.tables.state import Table

MAX_BIDS = 200
_BID_TYPES = {RoundKind.SUM: Sum, RoundKind.HAND: Hand}


def odds_for(table: Table, seat: int, request: pb.GetOddsRequest) -> pb.GetOddsResponse:
    if len(request.bids) > MAX_BIDS:
        raise fields.invalid(
            Cause.TOO_MANY_ITEMS,
            "bids",
            f"may have at most {MAX_BIDS}, not {len(request.bids)}",
            limit=MAX_BIDS,
            count=len(request.bids),
        )
    named = [bid_from(bid) for bid in request.bids]
    game = running_game(table)
    if not named and not game.round.bids:
        raise Refusal(Cause.NO_BID_FOR_ODDS, "nobody has bid yet; list some in bids")
    bid_type = _BID_TYPES.get(game.round.kind, Count)
    if not all(isinstance(bid, bid_type) for bid in named):
        kind = bid_type.__name__.lower()
        raise Refusal(Cause.WRONG_ODDS_KIND, f"this round takes only {kind} bids", kind=kind)
    # A player who is out sees what a spectator does.
    observation = observe(game, 0 if seat and table.seats[seat - 1].out_reason else seat)
    response = pb.GetOddsResponse()
    bids = named or [game.round.bids[-1].bid]
    odds = bots.odds_of_each(observation, bids, standing=not named)
    for bid, (at_least, exactly) in zip(bids, odds, strict=True):
        response.odds.add(bid=bid_message(bid), at_least=at_least, exactly=exactly)
    return response
