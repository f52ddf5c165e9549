"""The classic game. Its attributes and methods are the hooks that other variants override."""

from liarsdice_server.frozen import Frozen
from liarsdice_server.rules.bids import Count
from liarsdice_server.rules.options import Palifico, RaiseRule, Rules, SpotOn, Variant
from liarsdice_server.rules.state import Player, RoundKind


class Challenge(Frozen, frozen=True):
    """A call of Liar, once the cups are up."""

    caller: int
    bidder: int
    surplus: int  # what was there less what was bid: under 0 if the bid was a lie
    seats: tuple[int, ...]  # everyone in the round

    @property
    def loser(self) -> int:
        return self.bidder if self.surplus < 0 else self.caller

    @property
    def winner(self) -> int:
        return self.caller if self.surplus < 0 else self.bidder


class Classic:
    """A player's stake is what they play for: dice here, lives in some variants."""

    # A variant takes exactly the options that it has a default for.
    defaults = Rules(
        Variant.CLASSIC,
        starting_dice=5,
        wild_ones=True,
        raise_rule=RaiseRule.QUANTITY_FIRST,
        spot_on=SpotOn.OFF,
        palifico=Palifico.OFF,
        sum_endgame=False,
    )
    max_starting_dice = 10
    opens_on_wild_ones = False
    round_kind = RoundKind.NORMAL  # unless an option makes the round a special one

    def ones_are_wild(self, rules: Rules) -> bool:
        return bool(rules.wild_ones)

    def wild_ones_rank(self, quantity: int) -> int:
        """So many wild ones rank just above this many sixes, and below any larger quantity."""
        return 2 * quantity

    def rank(self, rules: Rules, bid: Count) -> tuple[int, int]:
        """Where a bid stands in a normal round. A raise is any bid that ranks higher."""
        wild = bid.face == 1 and self.ones_are_wild(rules)
        face = 7 if wild else bid.face
        if rules.raise_rule == RaiseRule.FACE_FIRST:
            return face, bid.quantity
        return self.wild_ones_rank(bid.quantity) if wild else bid.quantity, face

    def starting_stake(self, rules: Rules) -> int:
        assert rules.starting_dice is not None
        return rules.starting_dice

    def stake(self, player: Player) -> int:
        return len(player.cup) + len(player.shown)

    def dice_and_lives(self, stake: int) -> tuple[int, int]:
        return stake, 0

    def is_out(self, stake: int) -> bool:
        return stake == 0

    def penalties(self, challenge: Challenge) -> dict[int, int]:
        """The change to each seat's stake. The engine takes no more than a player has."""
        return {challenge.loser: -1}

    def next_opener(self, challenge: Challenge) -> int:
        """If this player is out, the engine passes the turn to their left."""
        return challenge.loser
