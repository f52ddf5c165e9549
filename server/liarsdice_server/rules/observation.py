"""What one seat is allowed to know. Bots and odds receive this, never the full game."""

from liarsdice_server.frozen import Frozen
from liarsdice_server.rules.legal import Legal, legal_moves
from liarsdice_server.rules.options import Rules
from liarsdice_server.rules.state import Game, Round


class ObservedPlayer(Frozen, frozen=True):
    seat: int
    dice_count: int  # including shown dice
    shown: tuple[int, ...]
    lives: int


class Observation(Frozen, frozen=True):
    rules: Rules
    round: Round
    seat: int  # 0 for a spectator
    cup: tuple[int, ...]
    players: tuple[ObservedPlayer, ...]  # the remaining players, in seat order
    legal: Legal


def observe(game: Game, seat: int) -> Observation:
    players = [
        ObservedPlayer(player.seat, len(player.cup) + len(player.shown), player.shown, player.lives)
        for player in game.players
        if not player.place or player.seat == game.winner_seat
    ]
    cup = game.player(seat).cup if seat else ()
    return Observation(game.rules, game.round, seat, cup, tuple(players), legal_moves(game, seat))
