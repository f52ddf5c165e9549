"""How HARD expects anyone to act, given the plain odds that their own dice show them."""

from math import exp

_CALL_THRESHOLD = 0.435
_CALL_SOFTNESS = 0.08
_MIN_BID_LIKELIHOOD = 0.1  # how readily a hopeless bid is made, beside a certain one
_BID_EXPONENT = 1.8  # how fast that readiness falls with the odds
_MISSED_CALL_RATE = 0.5  # how often a player who should call raises instead


def call_probability(p_true: float) -> float:
    """The chance of Liar from a player to whom the bid is this likely."""
    return 1 / (1 + exp((p_true - _CALL_THRESHOLD) / _CALL_SOFTNESS))


def no_call_probability(p_true: float) -> float:
    return 1 - (1 - _MISSED_CALL_RATE) * call_probability(p_true)


def bid_likelihood(p_true: float) -> float:
    return _MIN_BID_LIKELIHOOD + (1 - _MIN_BID_LIKELIHOOD) * float(p_true**_BID_EXPONENT)
