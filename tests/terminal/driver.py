"""Drives a terminal session in the test's process, through a pipe or a pseudo-terminal."""

import asyncio
import io
import os
import pty
import termios

from rich.console import Console

from liarsdice import v1 as pb
from liarsdice.terminal.keyboard import Keyboard
from liarsdice.terminal.session import Session
from tests.support.waiting import until


class TerminalDriver:
    def __init__(self, game, *, interactive, colour=False):
        self._keys, self._input = pty.openpty() if interactive else reversed(os.pipe())
        self._screen = io.StringIO()
        self._read_up_to = 0
        console = Console(
            file=self._screen,
            width=120,
            force_terminal=colour,
            color_system="standard" if colour else None,
        )
        self._keyboard = Keyboard(self._input)
        session = Session(
            game, self._keyboard, console, join_command="play", bot_level=pb.BOT_LEVEL_EASY
        )
        self.playing = asyncio.ensure_future(session.play())

    @property
    def screen(self):
        return self._screen.getvalue()

    @property
    def visible(self):
        """The lines that a terminal would show, once it has acted on the backspaces."""
        shown = []
        for char in self.screen.replace("\b \b", "\b"):
            if char == "\b":
                shown.pop()
            else:
                shown.append(char)
        return [line.rstrip() for line in "".join(shown).split("\n")]

    @property
    def mode(self):
        """The terminal's local flags, such as ECHO."""
        return termios.tcgetattr(self._input)[3]

    def type(self, *lines):
        self.press("".join(f"{line}\n" for line in lines))

    def press(self, keys):
        os.write(self._keys, keys.encode())

    def end_input(self):
        if self._keys is not None:
            os.close(self._keys)
            self._keys = None

    async def shows(self, text):
        """Waits for `text` to appear after the previous match."""
        await until(lambda: text in self.screen[self._read_up_to :] or self.playing.done())
        assert text in self.screen[self._read_up_to :], self.playing
        self._read_up_to = self.screen.index(text, self._read_up_to) + len(text)

    async def close(self):
        self.end_input()
        await self.playing
        await self._keyboard.read_more()  # Its thread must be done before the descriptor is reused.
        os.close(self._input)
