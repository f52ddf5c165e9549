"""How HARD expects anyone to act, given the plain odds that their own dice show them."""

from math import exp

_CALLS_BELOW = 0.435
_WAVERS_BY = 0.08
_RECKLESS = 0.1  # how readily a hopeless bid is made, beside a certain one
_CAUTION = 1.8  # how fast that readiness falls with the odds
_MEEK = 0.5  # how often a player who should call raises instead


def would_call(true: float) -> float:
    """The chance of Liar from a player to whom the bid is this likely."""
    return 1 / (1 + exp((true - _CALLS_BELOW) / _WAVERS_BY))


def would_let_pass(true: float) -> float:
    return 1 - (1 - _MEEK) * would_call(true)


def would_bid(true: float) -> float:
    return _RECKLESS + (1 - _RECKLESS) * float(true**_CAUTION)
