"""Prints above the prompt, and above the line that the user is typing."""

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from liarsdice.terminal.formatting import sanitize


class Screen:
    """Output hides the last line, and `prompt` draws it again."""

    def __init__(self, console: Console) -> None:
        self.ascii_only = console.options.ascii_only
        self._console = console
        self._prompt = ""
        self._typed = ""
        self._echoed = ""
        self.echoing = False
        """Whether typing is shown by `echo`, rather than by the terminal."""

    def print(self, *parts: RenderableType, soft_wrap: bool = False) -> None:
        for part in parts:
            self.end_line()
            self._console.print(part, soft_wrap=soft_wrap)

    def prompt(self, prompt: str) -> None:
        """Shows a prompt, unless it is empty or there is one already, and the unfinished line."""
        if prompt and not self._prompt:
            self._show_typing("")
            self._console.print(Text(prompt, "bold cyan"), end="")
            self._prompt = prompt
        self._show_typing(self._typed)

    def echo(self, typed: str) -> None:
        self._typed = sanitize(typed)
        self._show_typing(self._typed)

    def enter(self, line: str) -> None:
        """Echoes a whole line, and leaves it on the screen."""
        self.echo(line)
        self._typed = self._echoed = ""
        self.new_line()

    def terminal_ended_line(self) -> None:
        self._prompt = ""

    def end_line(self) -> None:
        if self.echoing:
            self._erase(self._prompt + self._echoed)
            self._prompt = self._echoed = ""
        elif self._prompt or self._echoed:
            self.new_line()

    def new_line(self) -> None:
        self._console.print()
        self._prompt = self._echoed = ""

    def _show_typing(self, typed: str) -> None:
        kept = len(self._echoed)
        while not typed.startswith(self._echoed[:kept]):
            kept -= 1
        self._erase(self._echoed[kept:])
        self._write(typed[kept:])
        self._echoed = typed

    def _erase(self, text: str) -> None:
        self._write("\b \b" * cell_len(text))

    def _write(self, text: str) -> None:
        # rich would drop the backspaces.
        if text:
            self._console.file.write(text)
            self._console.file.flush()
