"""A person at a table: draws what the watch brings, and sends what they type."""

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
from liarsdice.terminal.formatting import Words, harmless
from liarsdice.terminal.keyboard import Keyboard
from liarsdice.terminal.parser import NotUnderstood, Typed, Verb, parse

_LOBBY_VERBS = {Verb.START, Verb.FILL, Verb.REMOVE, Verb.LOOK, Verb.HELP, Verb.QUIT}
_RAISES_PER_FACE = 6


class Sitting:
    """One game. Input that is not a terminal is a script, whose moves wait for their turn."""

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
        # The view on the screen. The handle's can be ahead of it, and moves must answer this one.
        self._view = pb.GameView()
        self._prompting = False
        self._finished = False
        self._rematch: Game | None = None

    async def play(self) -> Game | None:
        """Plays until the game or the person is done. Gives the rematch, if they asked for one."""
        watch = self._game.watch(after_revision=0, stay_open=self._keyboard.interactive)
        reachable = True
        async with aclosing(watch):
            news = asyncio.ensure_future(anext(watch, None))
            try:
                while not self._finished:
                    # A person's line answers the screen as it was; a script's, the latest news.
                    in_order = self._keyboard.interactive or not news.done()
                    if in_order and self._keyboard.ready and self._can_take_line():
                        await self._take_line()
                        await asyncio.sleep(0)  # An endless script must not shut out Ctrl-C.
                    elif not news.done():
                        awaited: list[asyncio.Future[Any]] = [news]
                        if not self._keyboard.ready:
                            awaited.append(self._keyboard.more())
                        await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
                    elif update := news.result():
                        self._draw(update)
                        news = asyncio.ensure_future(anext(watch, None))
                    else:
                        break
            except LiarsDiceError as error:
                reachable = False
                if error.reason != pb.ERROR_REASON_BAD_CREDENTIAL:
                    raise
                self._print(Text("You no longer have a seat at this table.", "red"))
            finally:
                news.cancel()
                await asyncio.gather(news, return_exceptions=True)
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

    def _can_take_line(self) -> bool:
        view, line = self._view, self._keyboard.peek()
        if not view.revision or view.revision < self._game.view.revision:
            # The last move is not drawn yet, and only Ctrl-D need not wait for it.
            return self._keyboard.interactive and line is None
        if self._keyboard.interactive or self._on_turn:
            return True
        if line is None:
            return not self._over
        with suppress(NotUnderstood):
            verb = parse(line, view.round.kind).verb
            return verb in _LOBBY_VERBS if view.state == pb.GAME_STATE_LOBBY else verb is Verb.QUIT
        return False

    async def _take_line(self) -> None:
        line = self._keyboard.take()
        if line is None:
            self._finished = True
            return
        if not self._keyboard.interactive:
            self._console.print(Text(harmless(line.strip()[:80])))
        self._prompting = False
        try:
            await self._obey(parse(line, self._view.round.kind))
        except NotUnderstood:
            self._refuse("I did not understand that. Type help for examples.")
        except LiarsDiceError as error:
            spot_on_off = self._view.rules.spot_on <= pb.SPOT_ON_OFF
            if error.reason == pb.ERROR_REASON_SPOT_ON_NOT_ALLOWED and spot_on_off:
                self._refuse("This game is played without Spot On.")
            else:
                self._refuse(f"{error.message[:1].upper()}{error.message[1:].rstrip('.')}.")
        if not self._finished and self._view.revision >= self._game.view.revision:
            self._prompt()

    async def _obey(self, typed: Typed) -> None:
        game, turn = self._game, self._view.turn.number
        match typed.verb:
            case Verb.BID:
                assert typed.bid is not None
                await game.bid(typed.bid, show_dice=typed.show_dice, turn_number=turn)
            case Verb.LIAR:
                await game.call_liar(turn_number=turn)
            case Verb.SPOT_ON:
                await game.call_spot_on(turn_number=turn)
            case Verb.ODDS:
                await self._odds(typed.bid)
            case Verb.START:
                await game.start()
            case Verb.FILL:
                await game.start(fill_with=self._bot_level)
            case Verb.REMOVE:
                await game.remove_player(typed.seat)
            case Verb.BACK:
                await game.reclaim_seat()
            case Verb.AGAIN:
                self._rematch = await game.rematch()
                self._finished = True
            case Verb.HELP:
                self._print(drawing.help_for(self._view))
            case Verb.LOOK if not self._over:
                self._look()
            case Verb.QUIT | Verb.LOOK:
                self._finished = True

    async def _odds(self, bid: pb.Bid | None) -> None:
        words, legal = Words(self._view), self._view.you.legal
        raises = [
            count_bid(quantity, offer.face)
            for offer in legal.count_bids
            for quantity in islice(
                range(offer.min_quantity, offer.max_quantity + 1), _RAISES_PER_FACE
            )
        ] or legal_bids(legal)
        if bid or self._view.round.bids or not raises:
            for odds in await (self._game.odds(bid) if bid else self._game.odds()):
                self._print(drawing.odds_of(odds, words))
        if raises and not bid:
            self._print(drawing.odds_of_raises(await self._game.odds(*raises), words))

    def _draw(self, update: pb.WatchGameResponse) -> None:
        turn_before, self._view = self._view.turn.number, update.view
        words = Words(update.view)
        for event in update.events:
            self._print(*narration.tell(event, words))
        if self._view.state == pb.GAME_STATE_LOBBY or (
            self._on_turn and self._view.turn.number != turn_before
        ):
            self._look()
        elif self._over and self._keyboard.interactive:
            self._print(Text(words.legal()))
        elif self._view.you.legal.can_call_spot_on and not self._on_turn:
            self._print(Text("You can call spot on.", "dim"))
        self._prompt()

    def _look(self) -> None:
        words = Words(self._view)
        if self._view.state == pb.GAME_STATE_LOBBY:
            self._print(drawing.lobby(words))
            if code := harmless(self._view.you.invite_code):
                # Left for the terminal to wrap, so that it is copied as one line.
                command = Text(f"{self._join_command} --join {code}", "dim")
                self._console.print(Text("Friends run: ") + command, soft_wrap=True)
        else:
            self._print(drawing.table(words, ascii_only=self._console.options.ascii_only))
        self._print(Text(words.legal()))

    def _refuse(self, why: str) -> None:
        self._print(Text(harmless(why), "yellow"), Text(Words(self._view).legal()))

    def _prompt(self) -> None:
        asked = self._on_turn or self._view.you.legal.can_start
        if not self._prompting and (asked or (self._over and self._keyboard.interactive)):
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
        # A new table's first view is the public one, which has no `you`.
        if (still_in or not view.you.seat) and not view.HasField("end_time"):
            with suppress(LiarsDiceError):
                await self._game.leave()
                self._prompting = True  # The line may hold a ^C.
                self._print(Text("You left the table."))
