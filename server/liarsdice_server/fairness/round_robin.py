"""Hierarchical deficit round robin: each group gets an equal share of its parent's time."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

_QUANTUM = 0.0002  # seconds of debt that a group pays off in each round

_Item = TypeVar("_Item", bound=Hashable)


class Group(Generic[_Item]):
    """It has either subgroups or items."""

    __slots__ = ("debt", "items", "size", "subgroups")

    def __init__(self) -> None:
        self.size = 0  # items, including those of subgroups
        self.debt = 0.0  # seconds used and not yet paid off
        self.subgroups: OrderedDict[Hashable, Group[_Item]] = OrderedDict()
        self.items: OrderedDict[_Item, None] = OrderedDict()

    def add(self, path: Iterable[Hashable], item: _Item) -> "list[Group[_Item]]":
        """Returns the groups to charge for the item's time. All paths must be equally long."""
        groups, group = [], self
        for key in path:
            group.size += 1
            if (subgroup := group.subgroups.get(key)) is None:
                subgroup = group.subgroups[key] = Group()
            groups.append(group := subgroup)
        group.size += 1
        group.items[item] = None
        return groups

    def pop(self) -> _Item:
        group = self
        while not group.items:
            group.size -= 1
            group = group.next_subgroup()
        group.size -= 1
        return group.items.popitem(last=False)[0]

    def next_subgroup(self) -> "Group[_Item]":
        subgroups = self.subgroups
        while True:
            key, group = next(iter(subgroups.items()))
            group.debt = max(group.debt - _QUANTUM, 0) if len(subgroups) > 1 else 0
            subgroups.move_to_end(key)
            # An empty group stays until it has paid, so one call at a time gains nothing.
            if not group.debt:
                if group.size:
                    return group
                del subgroups[key]
