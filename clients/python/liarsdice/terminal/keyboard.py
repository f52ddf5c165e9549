"""Reads lines of input without blocking the event loop."""

import asyncio
import codecs
import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from liarsdice.terminal.line_editor import LineEditor, single_keys
from liarsdice.terminal.screen import Screen

_CHUNK_SIZE = 4096


class Keyboard:
    """Reads lines from a file descriptor, on demand."""

    def __init__(self, descriptor: int) -> None:
        self.interactive = os.isatty(descriptor)
        self._descriptor = descriptor
        self._lines: deque[str] = deque()
        self._partial_line = ""
        encoding = getattr(sys.stdin, "encoding", None) or "utf-8"
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._editor: LineEditor | None = None
        self._ended = False
        self._reading: asyncio.Future[None] | None = None

    @property
    def ready(self) -> bool:
        """Whether a line is buffered or the input has ended."""
        return bool(self._lines) or self._ended

    @contextmanager
    def echoing_on(self, screen: Screen) -> Iterator[None]:
        """Shows typing on `screen`, which keeps an unfinished line below any output."""
        with single_keys(self._descriptor) as screen.echoing:
            self._editor = LineEditor(screen) if screen.echoing else None
            try:
                yield
            finally:
                self._editor, screen.echoing = None, False

    def peek(self) -> str | None:
        """Returns the next line without consuming it, or None at the end of input."""
        return self._lines[0] if self._lines else None

    def take(self) -> str | None:
        return self._lines.popleft() if self._lines else None

    def read_more(self) -> asyncio.Future[None]:
        """Returns a future that completes when more input has been read."""
        if self._reading is None or self._reading.done():
            self._reading = asyncio.get_running_loop().create_future()
            # An executor thread, or a thread blocked in sys.stdin, would prevent a clean exit.
            threading.Thread(target=self._read, args=[self._reading], daemon=True).start()
        return self._reading

    def _read(self, reading: asyncio.Future[None]) -> None:
        try:
            chunk = os.read(self._descriptor, _CHUNK_SIZE)
        except OSError:
            chunk = b""
        with suppress(RuntimeError):  # The loop has closed.
            reading.get_loop().call_soon_threadsafe(self._split, chunk, reading)

    def _split(self, chunk: bytes, reading: asyncio.Future[None]) -> None:
        self._ended = not chunk
        text = self._decoder.decode(chunk, final=self._ended)
        if self._editor and chunk:
            lines, self._ended = self._editor.feed(text)
        else:
            *lines, rest = (self._partial_line + text).split("\n")
            self._partial_line = rest[:_CHUNK_SIZE]
            if self._ended and rest:
                lines.append(rest)
        self._lines += lines
        reading.set_result(None)
