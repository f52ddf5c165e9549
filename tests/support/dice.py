"""Dice whose rolls a test chooses."""

from liarsdice_server.rules import seeded_dice


class LoadedDice:
    """Any roll that was not loaded comes from the game's own seed."""

    def __init__(self):
        self._rolls = {}

    def load(self, cups, *, round_number=1, throw=0):
        """`cups` maps a seat to its dice, in every game. Round 0 is the opening."""
        for seat, cup in cups.items():
            self._rolls[round_number, seat, throw] = tuple(cup)

    def __call__(self, seed):
        fair = seeded_dice(seed)

        def roll(round_number, seat, throw, count):
            loaded = self._rolls.get((round_number, seat, throw))
            if loaded is None:
                return fair(round_number, seat, throw, count)
            assert len(loaded) == count, f"seat {seat} rolls {count} dice in round {round_number}"
            return loaded

        return roll
