"""Every valid combination of options, listed independently of the engine's own defaults."""

from itertools import cycle, product

from liarsdice_server.rules import Palifico, RaiseRule, Rules, SpotOn, Variant

_BOTH = (True, False)
_CLASSIC = {
    "starting_dice": range(1, 11),
    "wild_ones": _BOTH,
    "raise_rule": RaiseRule,
    "spot_on": SpotOn,
    "palifico": Palifico,
    "sum_endgame": _BOTH,
}
OPTIONS = {
    Variant.CLASSIC: _CLASSIC,
    Variant.PERUDO: _CLASSIC,
    Variant.BUILD_UP: {"starting_dice": range(1, 6), "wild_ones": _BOTH, "raise_rule": RaiseRule},
    Variant.CALL_MY_BLUFF: {"starting_dice": range(1, 11), "show_and_reroll": _BOTH},
    Variant.COMMON_HAND: {"lives": range(1, 11)},
}


def every_rules(variant):
    options = OPTIONS[variant]
    return [
        Rules(variant, **dict(zip(options, values, strict=True)))
        for values in product(*options.values())
    ]


def every_table(variant, *, large_every):
    """Yields (rules, seat count), covering each combination and each size from 2 to 20.

    Large games are long, so only one in `large_every` has more than four seats.
    """
    combinations = every_rules(variant)
    small, large = cycle((2, 3, 4, 3, 3)), cycle(range(5, 21))
    for index in range(max(len(combinations), 16 * large_every)):
        seats = next(small) if index % large_every else next(large)
        yield combinations[index % len(combinations)], seats
