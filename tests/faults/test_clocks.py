"""Nobody forfeits because of an outage. The clock is manual, and the outages are real."""

import pytest

from liarsdice import Client, Retry
from liarsdice import v1 as pb
from liarsdice_server.store.factory import make_store
from tests.support.valkey import SURVIVES_A_KILL, Valkey
from tests.support.waiting import WAIT_LIMIT, until

LIMIT = 30


@pytest.mark.parametrize("down_for", [5, LIMIT + 5, LIMIT + 600])
async def test_a_turn_that_an_outage_interrupts_gets_its_full_time_again(
    start_server, tmp_path, down_for
):
    with Valkey(tmp_path, *SURVIVES_A_KILL) as valkey:
        server = await start_server(store=make_store(valkey.location()))
        async with Client(server.address, retry=Retry(attempts=100, timeout=WAIT_LIMIT)) as client:
            timing = pb.Timing(turn_limit={"seconds": LIMIT}, on_timeout=pb.ON_TIMEOUT_FORFEIT)
            created = await client.create_game([pb.Player()] * 2, timing=timing, first_seat=1)
            game, began = created.spectator(), server.clock.now()

            valkey.stop()
            await until(lambda: not server.store.available)
            await server.jump(down_for)
            valkey.start()
            await until(lambda: server.store.available)
            await server.jump(max(LIMIT - down_for, 1))

            view = await game.get()
            assert view.state == pb.GAME_STATE_PLAYING
            assert view.turn.deadline.ToMilliseconds() == server.clock.now() + LIMIT * 1000
            assert server.clock.now() >= began + LIMIT * 1000

            # The clock still works. An outage may be reported twice, and restart it once more.
            async def forfeited():
                await server.jump(LIMIT)
                return (await game.get()).seats[0].out_reason == pb.OUT_REASON_TIMED_OUT

            await until(forfeited)
