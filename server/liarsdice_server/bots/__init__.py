"""Computer players and odds: one seat's observation in, a move or a chance out."""

from liarsdice_server.bots.levels import Level, choose
from liarsdice_server.bots.plain_odds import odds

__all__ = ["Level", "choose", "odds"]
