"""Who makes way when every slot is taken."""

import random

import pytest

from liarsdice_server.fairness.slots import Slots
from tests.fairness.flows import guest, platform


def filled(*flows):
    slots = Slots(len(flows))
    for holder, flow in enumerate(flows):
        slots.add(holder, flow)
    return slots


def test_the_oldest_slot_of_the_largest_holder_makes_way():
    slots = filled(*[guest("a")] * 6, *[guest("b", 1)] * 5, *[guest("b", 2)] * 7)
    assert slots.hoarder_for(guest("c")) == 11
    assert slots.hoarder_for(guest("a")) == 11
    assert slots.hoarder_for(platform()) == 11
    assert slots.hoarder_for(guest("b", 3)) == 11
    assert slots.hoarder_for(guest("b", 2, "another credential")) == 11
    assert slots.hoarder_for(guest("b", 2)) is None


def test_holders_who_are_one_apart_do_not_take_slots_back_and_forth():
    assert filled(*[guest("a")] * 7, *[guest("b")] * 6).hoarder_for(guest("b")) is None
    assert filled(*[guest("a")] * 8, *[guest("b")] * 6).hoarder_for(guest("b")) == 0


@pytest.mark.parametrize(("limit", "safe"), [(10, 4), (200, 10)])
def test_a_small_share_is_safe(limit, safe):
    for held, hoarder in (safe, None), (safe + 1, 0):
        slots = filled(*[guest("a")] * held, *[platform()] * (limit - held))
        assert slots.hoarder_for(guest("b")) == hoarder


@pytest.mark.parametrize("seed", range(10))
def test_any_mix_of_arrivals_and_departures(seed):
    rng = random.Random(seed)
    limit, safe = rng.choice([(12, 4), (40, 4), (120, 6)])
    slots, model, displaced = Slots(limit), {}, 0

    def held(prefix):
        return sum(not f.is_platform and f.path[: len(prefix)] == prefix for f in model.values())

    for holder in range(400):
        address, connection, credential = (int(rng.expovariate(0.9)) for _ in range(3))
        flow = guest(address, connection, credential) if rng.random() < 0.95 else platform()
        assert slots.is_full == (len(model) == limit)
        assert slots.count_of(flow) == held(flow.path[:1])
        if not slots.is_full:
            leaving = rng.randrange(holder + 1) if rng.random() < 0.3 else None
        elif (leaving := slots.hoarder_for(flow)) is None:
            most = max(held(other.path[:1]) for other in model.values())
            assert most <= max(safe, held(flow.path[:1]) + 1)
            leaving = rng.choice(list(model))
        else:
            displaced += 1
            loser = model[leaving]
            assert not loser.is_platform
            apart = next(n for n in (1, 2, 3) if loser.path[:n] != flow.path[:n])
            assert held(loser.path[:apart]) > max(safe, held(flow.path[:apart]) + 1)
            assert leaving == min(who for who, its in model.items() if its == loser)
        slots.discard(leaving)
        model.pop(leaving, None)
        slots.add(holder, flow)
        model[holder] = flow
        assert slots.holders == model
    assert displaced

    for holder, flow in model.items():
        slots.discard(holder)
        last = flow
    assert (slots.count_of(last), slots.hoarder_for(guest("new"))) == (0, None)
