"""What a replica counts. Every label comes from a fixed set."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Metric
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)


class Calls:
    """One method's calls, in plain numbers: the library's own take three locks for each."""

    __slots__ = ("buckets", "by_reason", "seconds")

    def __init__(self) -> None:
        self.by_reason = defaultdict(int, OK=0)
        self.buckets = [0] * (len(_SECONDS) + 1)
        self.seconds = 0.0

    def note(self, reason: str, seconds: float | None) -> None:
        self.by_reason[reason] += 1
        if seconds is not None:
            self.buckets[bisect_left(_SECONDS, seconds)] += 1
            self.seconds += seconds


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.calls: defaultdict[str, Calls] = defaultdict(Calls)
        registry.register(self)
        self.timeouts = Counter(
            "liarsdice_timeouts", "Turns that ran out of time.", registry=registry
        )
        self.webhook_attempts = Counter(
            "liarsdice_webhook_attempts",
            "Attempts to post a result: delivered, failed or given_up.",
            ["outcome"],
            registry=registry,
        )

    def collect(self) -> Iterator[Metric]:
        counts = CounterMetricFamily(
            "liarsdice_calls",
            "Calls and Multiplex commands that ended, by reason of refusal or OK.",
            labels=["method", "reason"],
        )
        times = HistogramMetricFamily(
            "liarsdice_call_seconds",
            "Time spent on a unary call or a Multiplex command.",
            labels=["method"],
        )
        bounds = [*map(str, _SECONDS), "+Inf"]
        for method, calls in self.calls.items():
            for reason, count in calls.by_reason.items():
                counts.add_metric([method, reason], count)
            buckets = list(zip(bounds, accumulate(calls.buckets), strict=True))
            times.add_metric([method], buckets, calls.seconds)
        yield counts
        yield times
