"""The classic game. Its attributes and methods are the hooks that other variants override."""

from liarsdice_server.frozen import Frozen
from liarsdice_server.rules.bids import Count
from liarsdice_server.rules.options import Palifico, RaiseRule, Rules, SpotOn, Variant
from liarsdice_server.rules.state import Player, RoundKind


class Challenge(Frozen, frozen=True):
    """The outcome of a call of Liar."""

    caller: int
    bidder: int
    surplus: int  # the actual value minus the bid; negative if the bid was false
    seats: tuple[int, ...]  # everyone in the round

    @property
    def loser(self) -> int:
        return self.bidder if self.surplus < 0 else self.caller

    @property
    def winner(self) -> int:
        return self.caller if self.surplus < 0 else self.bidder


class Classic:
    """A player's stake is the number that a challenge changes: dice here, lives in Common hand."""

    # A variant supports exactly the options that it has a default for.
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
        """Returns n such that `quantity` wild ones rank between n sixes and n + 1 twos."""
        return 2 * quantity

    def rank(self, rules: Rules, bid: Count) -> tuple[int, int]:
        """Returns a bid's sort key in a normal round. A raise is any bid with a higher key."""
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
        """Returns the change to each seat's stake. The engine caps a loss at the whole stake."""
        return {challenge.loser: -1}

    def next_opener(self, challenge: Challenge) -> int:
        """Returns who opens the next round. If that player is out, the next seat opens."""
        return challenge.loser
