"""Seeded properties of the round robin."""

import random
from collections import Counter, defaultdict, deque

import pytest

from liarsdice_server.fairness.round_robin import Group

SEEDS = range(10)
LONGEST_STEP = 0.02


@pytest.mark.parametrize("seed", SEEDS)
def test_each_item_comes_out_once_and_in_order_within_its_path(seed):
    rng, root, model = random.Random(seed), Group(), defaultdict(deque)
    charged = {}

    def pop():
        path, number = item = root.pop()
        assert model[path].popleft() == number
        cost = rng.uniform(0, LONGEST_STEP)
        for group in charged.pop(item):
            group.debt += cost

    for number in range(1000):
        if charged and rng.random() < 0.48:
            pop()
        else:
            path = tuple(rng.randrange(3) for _ in range(3))
            model[path].append(number)
            charged[path, number] = root.add(path, (path, number))
        assert root.size == len(charged)
    while root.size:
        pop()
    assert not charged


@pytest.mark.parametrize("seed", SEEDS)
def test_siblings_get_equal_time_whatever_their_steps_cost_and_however_many_wait(seed):
    rng, root = random.Random(seed), Group()
    paths = [(caller, part) for caller in range(4) for part in range(rng.randint(1, 4))]
    costs = {path: rng.uniform(LONGEST_STEP / 5, LONGEST_STEP) for path in paths}
    items = [(path, number) for path in paths for number in range(rng.choice([1, 30]))]
    charged = {item: root.add(item[0], item) for item in items}
    used = Counter()
    for _ in range(1500):
        path, _number = item = root.pop()
        for group in charged[item]:
            group.debt += costs[path]
        used.update({path: costs[path], path[0]: costs[path]})
        charged[item] = root.add(path, item)

    parts = Counter(caller for caller, _ in paths)
    total = sum(used[caller] for caller in parts)
    for caller, part in paths:
        assert used[caller] == pytest.approx(total / len(parts), rel=0.05)
        assert used[caller, part] == pytest.approx(used[caller] / parts[caller], rel=0.1)


def test_a_group_that_leaves_and_comes_back_still_owes_its_time():
    root = Group()
    (heavy,) = root.add(["heavy"], "first")
    for number in range(10):
        root.add(["light"], number)
    assert root.pop() == "first"
    heavy.debt += 1
    assert [root.pop() for _ in range(5)] == [0, 1, 2, 3, 4]
    root.add(["heavy"], "second")
    assert [root.pop() for _ in range(6)] == [5, 6, 7, 8, 9, "second"]


def test_groups_that_have_left_are_forgotten():
    root = Group()
    for number in range(1000):
        root.add([number], number)
        assert root.pop() == number
    assert len(root.subgroups) <= 2
