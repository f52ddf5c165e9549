"""Computer players and bid odds. Both work only from one seat's observation."""

from liarsdice_server.bots.bid_odds import odds, odds_of_each
from liarsdice_server.bots.levels import Level, choose

__all__ = ["Level", "choose", "odds", "odds_of_each"]
