"""Each client plays on by itself after Valkey has lost its move."""

import asyncio

import pytest

from liarsdice import v1 as pb
from tests.support.waiting import until


@pytest.fixture
async def server(start_replica):
    return await start_replica()


@pytest.fixture
def fault_plan():
    return lambda _: ()


async def test_every_client_makes_a_lost_move_again(lossy_valkey, players, client):
    tables = [await client.create_game([pb.Player()] * 2, first_seat=1) for _ in players]
    lossy_valkey.save()
    answers = asyncio.gather(
        *(
            player.ask(f"play {table.game_id} {table.seat_tokens[1]}")
            for player, table in zip(players, tables, strict=True)
        )
    )

    async def all_have_bid():
        views = [await table.spectator().get() for table in tables]
        return answers.done() or all(view.round.bids for view in views)

    await until(all_have_bid)
    await lossy_valkey.restart()
    await until(all_have_bid)
    for table in tables:
        await table.seat(2).leave()
    turns = {p.language: a.split()[1] for p, a in zip(players, await answers, strict=True)}
    assert turns == dict.fromkeys(turns, "1,1")
