"""One game in the terminal: draws the updates of a watch and executes the user's commands."""

import asyncio
import math
from contextlib import aclosing, suppress
from itertools import islice
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

from liarsdice import Game, LiarsDiceError, count_bid, legal_bids
from liarsdice import v1 as pb
from liarsdice.terminal import drawing, narration
from liarsdice.terminal.formatting import Formatter, sanitize
from liarsdice.terminal.keyboard import Keyboard
from liarsdice.terminal.parser import Command, ParseError, Verb, parse

_LOBBY_VERBS = {Verb.START, Verb.FILL, Verb.REMOVE, Verb.LOOK, Verb.HELP, Verb.QUIT}
_RAISES_PER_FACE = 6


class Session:
    """Plays one game. Non-interactive input is a script, whose moves wait for the user's turn."""

    def __init__(
        self,
        game: Game,
        keyboard: Keyboard,
        console: Console,
        *,
        join_command: str,
        bot_level: pb.BotLevel.ValueType,
    ) -> None:
        self._game = game
        self._keyboard = keyboard
        self._console = console
        self._join_command = join_command
        self._bot_level = bot_level
        # The view on screen. The handle's view can be newer, but moves use this turn number.
        self._view = pb.GameView()
        self._prompting = False
        self._finished = False
        self._rematch: Game | None = None

    async def play(self) -> Game | None:
        """Plays until the game ends or the user quits. Returns the rematch, if requested."""
        watch = self._game.watch(after_revision=0, stay_open=self._keyboard.interactive)
        reachable = True
        async with aclosing(watch):
            next_update = asyncio.ensure_future(anext(watch, None))
            try:
                while not self._finished:
                    # A user's line applies to what is on screen. A script's waits for updates.
                    in_order = self._keyboard.interactive or not next_update.done()
                    if in_order and self._keyboard.ready and self._can_handle_line():
                        await self._handle_line()
                        await asyncio.sleep(0)  # Lets Ctrl-C interrupt an endless script.
                    elif not next_update.done():
                        awaited: list[asyncio.Future[Any]] = [next_update]
                        if not self._keyboard.ready:
                            awaited.append(self._keyboard.read_more())
                        await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
                    elif update := next_update.result():
                        self._draw_update(update)
                        next_update = asyncio.ensure_future(anext(watch, None))
                    else:
                        break
            except LiarsDiceError as error:
                reachable = False
                if error.reason != pb.ERROR_REASON_BAD_CREDENTIAL:
                    raise
                self._print(Text("You no longer have a seat at this table.", "red"))
            finally:
                next_update.cancel()
                await asyncio.gather(next_update, return_exceptions=True)
                if reachable:
                    await self._leave()
                self._end_line()
        return self._rematch

    @property
    def _on_turn(self) -> bool:
        return self._view.HasField("turn") and self._view.turn.seat == self._view.you.seat

    @property
    def _over(self) -> bool:
        return self._view.HasField("end_time")

    def _can_handle_line(self) -> bool:
        view, line = self._view, self._keyboard.peek()
        if not view.revision or view.revision < self._game.view.revision:
            # The last move is not drawn yet. All input except Ctrl-D waits for it.
            return self._keyboard.interactive and line is None
        if self._keyboard.interactive or self._on_turn:
            return True
        if line is None:
            return not self._over
        with suppress(ParseError):
            verb = parse(line, view.round.kind).verb
            return verb in _LOBBY_VERBS if view.state == pb.GAME_STATE_LOBBY else verb is Verb.QUIT
        return False

    async def _handle_line(self) -> None:
        line = self._keyboard.take()
        if line is None:
            self._finished = True
            return
        if not self._keyboard.interactive:
            self._console.print(Text(sanitize(line.strip()[:80])))
        self._prompting = False
        try:
            await self._execute(parse(line, self._view.round.kind))
        except ParseError:
            self._show_error("I did not understand that. Type help for examples.")
        except LiarsDiceError as error:
            spot_on_off = self._view.rules.spot_on <= pb.SPOT_ON_OFF
            if error.reason == pb.ERROR_REASON_SPOT_ON_NOT_ALLOWED and spot_on_off:
                self._show_error("This game is played without Spot On.")
            else:
                self._show_error(f"{error.message[:1].upper()}{error.message[1:].rstrip('.')}.")
        if not self._finished and self._view.revision >= self._game.view.revision:
            self._prompt()

    async def _execute(self, command: Command) -> None:
        game, turn = self._game, self._view.turn.number
        match command.verb:
            case Verb.BID:
                assert command.bid is not None
                await game.bid(command.bid, show_dice=command.show_dice, turn_number=turn)
            case Verb.LIAR:
                await game.call_liar(turn_number=turn)
            case Verb.SPOT_ON:
                await game.call_spot_on(turn_number=turn)
            case Verb.ODDS:
                await self._show_odds(command.bid)
            case Verb.START:
                await game.start()
            case Verb.FILL:
                await game.start(fill_with=self._bot_level)
            case Verb.REMOVE:
                await game.remove_player(command.seat)
            case Verb.BACK:
                await game.reclaim_seat()
            case Verb.AGAIN:
                self._rematch = await game.rematch()
                self._finished = True
            case Verb.HELP:
                self._print(drawing.help_table(self._view))
            case Verb.LOOK if not self._over:
                self._draw_state()
            case Verb.QUIT | Verb.LOOK:
                self._finished = True

    async def _show_odds(self, bid: pb.Bid | None) -> None:
        fmt, legal = Formatter(self._view), self._view.you.legal
        raises = [
            count_bid(quantity, offer.face)
            for offer in legal.count_bids
            for quantity in islice(
                range(offer.min_quantity, offer.max_quantity + 1), _RAISES_PER_FACE
            )
        ] or legal_bids(legal)
        if bid or self._view.round.bids or not raises:
            for odds in await (self._game.odds(bid) if bid else self._game.odds()):
                self._print(drawing.bid_odds(odds, fmt))
        if raises and not bid:
            self._print(drawing.raise_odds(await self._game.odds(*raises), fmt))

    def _draw_update(self, update: pb.WatchGameResponse) -> None:
        turn_before = self._view.turn.number
        started_over = bool(self._view.revision) and not update.events
        self._view = update.view
        if started_over:
            self._print(Text("The server lost the latest moves. Play goes on from here.", "yellow"))
        fmt = Formatter(update.view)
        for event in update.events:
            self._print(*narration.narrate(event, fmt))
        new_turn = self._on_turn and self._view.turn.number != turn_before
        if self._view.state == pb.GAME_STATE_LOBBY or new_turn or (started_over and not self._over):
            self._draw_state()
        elif self._over and self._keyboard.interactive:
            self._print(Text(fmt.legal_moves()))
        elif self._view.you.legal.can_call_spot_on and not self._on_turn:
            self._print(Text("You can call spot on.", "dim"))
        self._prompt()

    def _draw_state(self) -> None:
        fmt = Formatter(self._view)
        if self._view.state == pb.GAME_STATE_LOBBY:
            self._print(drawing.lobby(fmt))
            if code := sanitize(self._view.you.invite_code):
                # Let the terminal wrap the command, so that it is copied as one line.
                command = Text(f"{self._join_command} --join {code}", "dim")
                self._console.print(Text("Friends run: ") + command, soft_wrap=True)
        else:
            self._print(drawing.table(fmt, ascii_only=self._console.options.ascii_only))
        self._print(Text(fmt.legal_moves()))

    def _show_error(self, message: str) -> None:
        self._print(Text(sanitize(message), "yellow"), Text(Formatter(self._view).legal_moves()))

    def _prompt(self) -> None:
        input_expected = self._on_turn or self._view.you.legal.can_start
        if not self._prompting and (input_expected or (self._over and self._keyboard.interactive)):
            left = self._game.seconds_left()
            clock = "" if left is None else f"({math.ceil(left)} s) "
            self._console.print(Text(f"{clock}> ", "bold cyan"), end="")
            self._prompting = True

    def _print(self, *parts: RenderableType) -> None:
        for part in parts:
            self._end_line()
            self._console.print(part)

    def _end_line(self) -> None:
        if self._prompting:
            self._console.print()
            self._prompting = False

    async def _leave(self) -> None:
        view = self._game.view
        still_in = any(seat.seat == view.you.seat and not seat.out for seat in view.seats)
        # The first view of a new game is the public view, which has no `you`.
        if (still_in or not view.you.seat) and not view.HasField("end_time"):
            with suppress(LiarsDiceError):
                await self._game.leave()
                self._prompting = True  # Forces a new line, since this one may show a ^C.
                self._print(Text("You left the table."))
