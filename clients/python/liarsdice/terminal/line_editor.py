"""Edits the line being typed, in place of the terminal, which cannot draw it again after output."""

import asyncio
import re
import signal
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from liarsdice.terminal.screen import Screen

if sys.platform != "win32":
    import termios
    import tty

# An arrow or a function key sends an escape sequence, which counts as one key.
_KEYS = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|\r\n|.", re.DOTALL)
_BACKSPACE, _CTRL_D, _CTRL_H, _CTRL_U, _CTRL_W = "\x7f\x04\x08\x15\x17"


class LineEditor:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._typed = ""

    def feed(self, keys: str) -> tuple[list[str], bool]:
        """Returns the lines that these keys finish, and whether Ctrl-D ended the input."""
        lines: list[str] = []
        for key in _KEYS.findall(keys):
            if key in ("\n", "\r", "\r\n"):
                self._screen.enter(self._typed)
                lines.append(self._typed)
                self._typed = ""
            elif key == _CTRL_D and not self._typed:
                return lines, True
            else:
                self._typed = _edit(self._typed, key)
        self._screen.echo(self._typed)
        return lines, False


def _edit(typed: str, key: str) -> str:
    if key in (_BACKSPACE, _CTRL_H):
        return typed[:-1]
    if key == _CTRL_U:
        return ""
    if key == _CTRL_W:
        return typed[: typed.rstrip().rfind(" ") + 1]
    if key == "\t":
        return f"{typed} "
    return typed if unicodedata.category(key[0]) == "Cc" else typed + key


@contextmanager
def single_keys(descriptor: int) -> Iterator[bool]:
    """Has a terminal pass on each key without echoing it. Yields whether this system can."""
    if sys.platform == "win32":
        yield False
        return

    def switch() -> None:
        tty.setcbreak(descriptor, termios.TCSANOW)

    loop, saved = asyncio.get_running_loop(), termios.tcgetattr(descriptor)
    switch()
    loop.add_signal_handler(signal.SIGCONT, switch)  # After Ctrl-Z, the shell has reset the mode.
    try:
        yield True
    finally:
        loop.remove_signal_handler(signal.SIGCONT)
        with suppress(termios.error):  # The window has closed.
            termios.tcsetattr(descriptor, termios.TCSANOW, saved)
