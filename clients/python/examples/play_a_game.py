"""Plays a game against two bots, using only the legal moves: python play_a_game.py HOST:PORT"""

import asyncio
import random
import sys

from google.protobuf.duration_pb2 import Duration

from liarsdice import Client, legal_bids
from liarsdice import v1 as pb


async def main(address: str) -> None:
    bot = pb.Player(bot_level=pb.BOT_LEVEL_MEDIUM)
    no_waiting = pb.Timing(bot_delay=Duration(), reveal_pause=Duration())
    async with Client(address) as client:
        seats = [pb.Player(display_name="Ann"), bot, bot]
        game = (await client.create_game(seats, timing=no_waiting)).seat(1)
        async for update in game.watch():
            legal = update.view.you.legal
            bids = legal_bids(legal)
            if legal.can_call_liar and (not bids or random.random() < 0.3):
                reveal = (await game.call_liar()).events[0].cups_revealed
                print(f"Ann calls Liar, and is {'right' if reveal.caller_was_right else 'wrong'}.")
            elif bids:
                await game.bid(bids[0])
        print(f"Seat {game.view.winner_seat} wins.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1]))
