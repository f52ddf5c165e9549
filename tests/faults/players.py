"""Players who play game after game through both replicas, and record all that they receive."""

import asyncio
import itertools
from contextlib import aclosing
from dataclasses import dataclass, field

from liarsdice import Client, Retry, legal_bids
from liarsdice import v1 as pb
from tests.faults.deployment import API_KEY
from tests.support.waiting import WAIT_LIMIT, until

PERSISTENT = Retry(attempts=10_000, watch_attempts=10_000, max_delay=0.5, timeout=WAIT_LIMIT)
THINK_TIME = 0.05  # seconds
BIDS_BEFORE_A_CALL = 3


@dataclass
class Observed:
    game_id: str
    acknowledged: list = field(default_factory=list)  # the events in the replies to moves
    watched: tuple = field(default_factory=lambda: ([], []))  # the events on each seat's watch


def client_of(addresses):
    """It uses the first of the addresses that works."""
    return Client(f"ipv4:{','.join(addresses)}", credential=API_KEY, retry=PERSISTENT)


class Players:
    def __init__(self, addresses, tables, timing):
        self.games = []
        self.stopping = False
        self._orders = [addresses, addresses[::-1]]
        self._timing = timing
        self._begun = [0] * tables

    async def play(self):
        async with asyncio.TaskGroup() as group:
            for table in range(len(self._begun)):
                group.create_task(self._keep_playing(table))

    async def play_another_game(self):
        """Until every table has ended its game and begun another."""
        before = list(self._begun)
        await until(lambda: all(now > then for now, then in zip(self._begun, before, strict=True)))

    async def _keep_playing(self, table):
        for number in itertools.count(table):
            if self.stopping:
                return
            async with client_of(self._orders[0]) as one, client_of(self._orders[1]) as other:
                created = await (one, other)[number % 2].create_game(
                    [pb.Player(), pb.Player(), pb.Player(bot_level=pb.BOT_LEVEL_EASY)],
                    rules=pb.Rules(starting_dice=2),
                    timing=self._timing,
                )
                seen = Observed(created.game_id)
                self.games.append(seen)
                self._begun[table] += 1
                async with asyncio.TaskGroup() as group:
                    for seat, client in enumerate((one, other), 1):
                        game = client.game(created.game_id, created.seat_tokens[seat])
                        group.create_task(
                            _play_seat(game, seen.watched[seat - 1], seen.acknowledged)
                        )


async def _play_seat(game, watched, acknowledged):
    async with aclosing(game.watch(after_revision=0)) as updates:
        async for update in updates:
            watched += update.events
            view = update.view
            if view.turn.seat != view.you.seat:
                continue
            await asyncio.sleep(THINK_TIME)
            bids = legal_bids(view.you.legal)
            if bids and len(view.round.bids) < BIDS_BEFORE_A_CALL:
                acknowledged += (await game.bid(bids[0])).events
            else:
                acknowledged += (await game.call_liar()).events
