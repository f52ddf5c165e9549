"""The entry point of the terminal game: creates or joins a game, then plays it and any rematch."""

import asyncio
import io
import signal
import sys
from dataclasses import dataclass
from itertools import cycle, islice

from rich.console import Console
from rich.text import Text

from liarsdice import Client, Game
from liarsdice import v1 as pb
from liarsdice.terminal.keyboard import Keyboard
from liarsdice.terminal.session import Session

_BOT_NAMES = ("Bonny", "Drake", "Flint", "Grace", "Hook", "Kidd", "Morgan", "Silver", "Teach")


@dataclass(frozen=True, kw_only=True)
class TerminalApp:
    """Joins the game with `invite_code`, or creates a game if there is no code."""

    name: str
    invite_code: str | None
    rules: pb.Rules
    timing: pb.Timing
    bots: int
    bot_level: pb.BotLevel.ValueType
    open_seats: int
    seed: str

    async def play(self, client: Client, join_command: str) -> None:
        """Plays on standard input and output. The lobby shows `join_command` to share."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # Names may not fit the output encoding.
        console = Console(highlight=False, markup=False, emoji=False)
        console.width = min(console.width, 90)
        keyboard = Keyboard(0)
        game: Game | None = await self._take_seat(client)
        _cancel_on_hangup()
        console.print(Text.assemble(("Liar's Dice. ", "bold"), "Type help at any time."))
        while game is not None:
            game = await Session(
                game, keyboard, console, join_command=join_command, bot_level=self.bot_level
            ).play()

    async def _take_seat(self, client: Client) -> Game:
        if self.invite_code is not None:
            return await client.join_game(self.invite_code, display_name=self.name)
        names = islice(cycle(_BOT_NAMES), self.bots)
        bots = [pb.Player(display_name=name, bot_level=self.bot_level) for name in names]
        created = await client.create_game(
            [pb.Player(display_name=self.name), *bots],
            rules=self.rules,
            timing=self.timing,
            open_seats=self.open_seats,
            seed=self.seed,
        )
        return created.seat(1)


def _cancel_on_hangup() -> None:
    """Treats a closed window like Ctrl-C, so that the other players are not left waiting."""
    task = asyncio.current_task()
    if task is not None and sys.platform != "win32":
        for number in (signal.SIGHUP, signal.SIGTERM):
            task.get_loop().add_signal_handler(number, task.cancel)
