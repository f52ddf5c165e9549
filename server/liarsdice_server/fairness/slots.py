"""A fixed number of places, such as watches. Anybody may fill them, but not keep others out."""

from collections import Counter
from collections.abc import Hashable
from typing import Generic, TypeVar

from liarsdice_server.fairness.flow import Flow

# Nobody loses a slot who holds no more than this share of them, or this number.
_SAFE_SHARE = 1 / 20
_SAFE_NUMBER = 4

_Holder = TypeVar("_Holder", bound=Hashable)
_Group = tuple[Hashable, ...]  # the start of a flow's path


class Slots(Generic[_Holder]):
    def __init__(self, limit: int) -> None:
        self.holders: dict[_Holder, Flow] = {}  # the oldest first
        self._limit = limit
        self._safe = max(_SAFE_NUMBER, int(limit * _SAFE_SHARE))
        self._counts: Counter[_Group] = Counter()
        self._large: set[_Group] = set()  # those that hold more than is safe

    @property
    def is_full(self) -> bool:
        return len(self.holders) >= self._limit

    def count_of(self, flow: Flow) -> int:
        """How many slots the flow's caller holds. The platform's are not counted."""
        return self._counts[flow.path[:1]]

    def add(self, holder: _Holder, flow: Flow) -> None:
        self.holders[holder] = flow
        for group in _groups(flow):
            self._counts[group] += 1
            if self._counts[group] > self._safe:
                self._large.add(group)

    def discard(self, holder: _Holder) -> None:
        flow = self.holders.pop(holder, None)
        for group in _groups(flow) if flow else ():
            self._counts[group] -= 1
            if self._counts[group] == self._safe:
                self._large.remove(group)
            elif not self._counts[group]:
                del self._counts[group]

    def hoarder_for(self, flow: Flow) -> _Holder | None:
        """Who must make way for this flow: the oldest holder of a group that has far more."""
        for depth in range(len(flow.path)):
            largest = self._largest_in(flow.path[:depth])
            if largest and self._counts[largest] > self._counts[flow.path[: depth + 1]] + 1:
                while narrower := self._largest_in(largest):
                    largest = narrower
                size = len(largest)
                return next(who for who, its in self.holders.items() if its.path[:size] == largest)
        return None

    def _largest_in(self, parent: _Group) -> _Group | None:
        groups = (group for group in self._large if group[:-1] == parent)
        return max(groups, key=self._counts.__getitem__, default=None)


def _groups(flow: Flow) -> tuple[_Group, ...]:
    return () if flow.is_platform else (flow.path[:1], flow.path[:2], flow.path)
