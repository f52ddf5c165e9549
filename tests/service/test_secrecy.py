"""Two games that differ only in one cup look the same on the wire to everybody else."""

import pytest

from liarsdice import v1 as pb
from tests.support.games import count, create, legal_bids
from tests.support.transports import Refused

RULES = [
    pb.Rules(variant=pb.VARIANT_PERUDO, spot_on=pb.SPOT_ON_ANY_PLAYER),
    pb.Rules(variant=pb.VARIANT_BUILD_UP, starting_dice=5),
    pb.Rules(variant=pb.VARIANT_CALL_MY_BLUFF),
    pb.Rules(variant=pb.VARIANT_COMMON_HAND),
]


async def all_that_is_seen(transport, rules, viewer, hidden_cup):
    """As bytes, before the reveal and after it. The clock stands still, so the times agree."""
    cups = {1: (1, 2, 3, 4, 6), 2: hidden_cup, 3: (2, 2, 3, 5, 6)}
    game = await create(transport, 3, rules=rules, cups=cups)
    commitment = (await game.view()).fairness.commitment.encode()
    watch = await game.watch(viewer, after_revision=0)

    async def seen(awaitable):
        try:
            encoded = (await awaitable).SerializeToString(deterministic=True)
        except Refused as refusal:
            encoded = repr(refusal).encode()
        return encoded.replace(game.id.encode(), b"").replace(commitment, b"")

    record = [await seen(watch.next())]
    for seat in (1, 2):
        bids = legal_bids((await game.view(seat)).you.legal)
        await game.move(seat, pb.SubmitBidRequest, bid=bids[0])
        record += [
            await seen(attempt)
            for attempt in (
                watch.next(),
                game.call(viewer, pb.GetGameRequest),
                game.call(viewer, pb.ListEventsRequest),
                game.call(viewer, pb.GetOddsRequest),
                game.call(viewer, pb.GetOddsRequest, bids=bids),
                game.bid(viewer, 99, 5),
                game.bid(viewer, 9, 5, show_dice=[5, 5]),
                game.move(viewer, pb.SubmitBidRequest, bid=bids[0]),
                game.move(viewer, pb.SubmitBidRequest, bid=count(9, 5), turn_number=99),
            )
        ]
    await game.liar(3)
    return record, await seen(watch.next())


@pytest.mark.parametrize("viewer", [0, 3])
@pytest.mark.parametrize("rules", RULES, ids=lambda rules: pb.Variant.Name(rules.variant))
async def test_another_players_cup_changes_no_byte_until_the_reveal(transport, rules, viewer):
    before, reveal = await all_that_is_seen(transport, rules, viewer, (5, 5, 5, 5, 5))
    other_before, other_reveal = await all_that_is_seen(transport, rules, viewer, (1, 2, 3, 4, 6))
    assert before == other_before
    assert reveal != other_reveal


async def test_the_seed_is_secret_until_the_end(server):
    game = await create(server, 3)
    await game.leave(1)
    during = b"".join(m.SerializeToString() for m in [await game.view(2), *await game.events()])
    seed = (await game.leave(2)).fairness.server_seed
    assert len(seed) == 64
    assert seed.encode() not in during
    assert bytes.fromhex(seed) not in during


async def test_a_token_opens_only_its_own_seat_and_game(transport):
    game, other = await create(transport), await create(transport)
    forged = game.tokens[2].replace("_2_", "_1_")
    for credential in (
        forged,
        other.tokens[1],
        game.tokens[0].replace("_0_", "_7_"),
        game.id,
        None,
    ):
        game.tokens[9] = credential
        with pytest.raises(Refused) as moving:
            await game.bid(9, 1, 2)
        with pytest.raises(Refused) as watching:
            await (await game.watch(9)).next()
        assert moving.value.reason == watching.value.reason == "BAD_CREDENTIAL"
