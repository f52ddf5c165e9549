"""Common hand: a bid claims a poker hand in the bidder's own dice, and the loser loses a life."""

from liarsdice_server.rules.options import Rules, Variant
from liarsdice_server.rules.state import Player, RoundKind
from liarsdice_server.rules.variants.classic import Classic


class CommonHand(Classic):
    defaults = Rules(Variant.COMMON_HAND, lives=3)
    round_kind = RoundKind.HAND

    def starting_stake(self, rules: Rules) -> int:
        assert rules.lives is not None
        return rules.lives

    def stake(self, player: Player) -> int:
        return player.lives

    def dice_and_lives(self, stake: int) -> tuple[int, int]:
        return 5, stake
