"""How many dice of one face HARD believes to be on the table."""

from collections.abc import Sequence
from operator import mul

from liarsdice_server.bots import probability as chances
from liarsdice_server.bots.bid_odds import matching
from liarsdice_server.bots.hard.evidence import Reading
from liarsdice_server.rules import Observation


class Tail(dict[int, float]):
    """The chance of at least so many matches, worked out for the few counts that are asked for."""

    def __init__(self, read: Sequence[float], unread: int, chance: float) -> None:
        self._read = read[::-1]
        self._unread = (1.0,) * len(read) + chances.tails(unread, chance)

    def __missing__(self, needed: int) -> float:
        tail = sum(map(mul, self._read, self._unread[needed + 1 :])) if needed > 0 else 1.0
        self[needed] = tail
        return tail


class Outlook:
    """The next player's cup is kept apart, since it decides both the count and whether they call.

    With `show`, it is the outlook after laying those dice open and rolling the rest again.
    """

    def __init__(
        self,
        observation: Observation,
        reading: Reading,
        left: int,
        face: int,
        show: tuple[int, ...] = (),
    ) -> None:
        wild_ones = reading.wild_ones
        kept = () if show else observation.cup
        self.face = face
        self.show = show
        self.chance = chances.match_chance(face, wild_ones)
        self.shown = matching([*reading.shown, *show], face, wild_ones)
        self.known = self.shown + matching(kept, face, wild_ones)
        self.hidden = reading.all_hidden - len(show)
        self.unseen_by_left = self.hidden - reading.hidden[left]
        self.left = reading.spread(left, face)
        read: Sequence[float] = (1.0,)
        unread = self.unseen_by_left - len(kept)
        for seat in reading.turns:
            if seat != left:
                read = chances.combined(read, reading.spread(seat, face))
                unread -= reading.hidden[seat]
        self.others = Tail(read, unread, self.chance)
        self.expected = self.known + _mean(self.left) + _mean(read) + unread * self.chance

    def at_least(self, quantity: int) -> float:
        needed = quantity - self.known
        return sum([chance * self.others[needed - held] for held, chance in enumerate(self.left)])


def _mean(spread: Sequence[float]) -> float:
    return sum([count * chance for count, chance in enumerate(spread)])
