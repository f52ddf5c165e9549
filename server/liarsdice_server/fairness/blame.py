"""Who is causing an overload.

Flows take turns, so one whose calls wait long is asking for more than its share. If many wait long,
the share itself is too small, and the group that they belong to is to blame.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import takewhile

from liarsdice_server.fairness.flow import SERVER, Flow

_MANY = 16
_FLOOD = 32  # waiting steps with one address and credential
# How many times longer other callers must wait before the platform is blamed for them.
_VERY_LATE_FACTOR = 4

Blamed = set[Hashable]


def blame(waits: Iterable[tuple[float, Flow]], limit: float) -> Blamed:
    """`waits` are in seconds, the longest first."""
    late = [
        each for each in takewhile(lambda each: each[0] > limit, waits) if each[1] is not SERVER
    ]
    flows = {flow for _, flow in late}
    very_late = {flow for seconds, flow in late if seconds > limit * _VERY_LATE_FACTOR}
    blamed: Blamed = {"platform" if flow.is_platform else flow.path[:2] for flow in flows}
    blamed.update(("guests", crowd) for crowd in _crowds(flows))
    blamed.update(("platform", crowd) for crowd in _crowds(very_late))
    return blamed


def has_flood(waits: Iterable[tuple[float, Flow]]) -> bool:
    clients = Counter((flow.address, flow.credential) for _, flow in waits)
    return max(clients.values(), default=0) >= _FLOOD


def is_blamed(flow: Flow, blamed: Blamed) -> bool:
    kind, own = ("platform", "platform") if flow.is_platform else ("guests", flow.path[:2])
    return not blamed.isdisjoint((own, (kind, flow.address), (kind, None)))


def _crowds(flows: set[Flow]) -> list[str | None]:
    """The addresses that have many clients among the flows, and None for many addresses."""
    by_address = defaultdict(list)
    for flow in flows:
        by_address[flow.address].append(flow)
    crowds: list[str | None] = [
        address
        for address, its in by_address.items()
        if len({flow.credential or flow.path[1] for flow in its}) >= _MANY
    ]
    return [*crowds, None] if len(by_address) >= _MANY else crowds
