"""The results that a row reports, and the statistics behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf
from statistics import median


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and not self.value <= self.at_most
        return too_high or (self.at_least is not None and not self.value >= self.at_least)

    def __str__(self) -> str:
        target = verdict = ""
        for sign, limit in (("<=", self.at_most), (">=", self.at_least)):
            if limit is not None:
                target, verdict = f"{sign} {_number(limit)}", "MISSED" if self.missed else "met"
        value = f"{_number(self.value)} {self.unit}"
        return f"  {self.name:<52}{value:<13}{target:<10}{verdict:<8}{self.note}".rstrip()


def summarize(
    name: str, values: Sequence[float], unit: str, at_most: float | None = None
) -> Result:
    """Reports the median, with the quartiles as a note."""
    low, high = (_number(percentile(values, share)) for share in (0.25, 0.75))
    note = f"quartiles {low} to {high}, n={len(values)}"
    return Result(name, median(values), unit, at_most, note=note)


def ratio(name: str, ours: Sequence[float], base: Sequence[float], at_most: float | None) -> Result:
    """Divides each slice by the adjacent one in time, so that drift in machine speed cancels."""
    return summarize(name, [a / b for a, b in zip(ours, base, strict=True)], "x", at_most)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[ceil(share * len(values)) - 1] if values else inf


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
