"""A test helper that plays a game with chosen dice."""

from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from liarsdice_server import rules
from liarsdice_server.refusal import Refusal
from liarsdice_server.rules import Call, Count, Raise, Rules, Variant


def faces(text):
    return tuple(int(face) for face in text)


@contextmanager
def refused(reason, message=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.reason == reason
    assert message in caught.value.message


def all_twos(round_number, seat, throw, count):
    return (2,) * count


class Play:
    """`Play("135", "22")` seats two players with those cups. Every later die is a two."""

    def __init__(self, *cups, variant=Variant.CLASSIC, first_seat=1, seats=None, **options):
        self.dice = all_twos
        seats = seats or range(1, len(cups) + 1)
        self.advance(rules.start(Rules(variant, **options), seats, first_seat, self.dice))
        players = zip(self.game.players, cups, strict=True)
        self.game = replace(
            self.game, players=tuple(replace(p, cup=tuple(sorted(faces(c)))) for p, c in players)
        )

    def advance(self, step):
        self.game, self.events = step
        return self

    def move(self, move, seat=None):
        return self.advance(rules.apply(self.game, seat or self.game.turn_seat, move, self.dice))

    def claim(self, bid, show="", seat=None):
        return self.move(Raise(bid, faces(show)), seat)

    def bid(self, quantity, face, **how):
        return self.claim(Count(quantity, face), **how)

    def liar(self, seat=None):
        return self.move(Call.LIAR, seat)

    def spot_on(self, seat=None):
        return self.move(Call.SPOT_ON, seat)

    def leave(self, seat):
        return self.advance(rules.leave(self.game, seat, self.dice))

    def legal(self, seat=None):
        return rules.legal_moves(self.game, seat or self.game.turn_seat)

    def min_quantities(self):
        return {span.face: span.min_quantity for span in self.legal().count_bids}

    @property
    def reveal(self):
        return self.events[0]

    @property
    def kind(self):
        return self.game.round.kind

    @property
    def counts(self):
        return [len(player.cup) + len(player.shown) for player in self.game.players]

    @property
    def places(self):
        return [player.place for player in self.game.players]
