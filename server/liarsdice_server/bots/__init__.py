"""Computer players and odds: one seat's observation in, a move or a chance out."""

from liarsdice_server.bots.bid_odds import odds
from liarsdice_server.bots.levels import Level, choose

__all__ = ["Level", "choose", "odds"]
