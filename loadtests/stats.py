"""Where times and failures are noted until somebody collects them."""

from time import perf_counter
from typing import NamedTuple

# From sending a move until the last seat has it.
SEEN = "move seen by every seat"


class Fault(Exception):
    """The server broke a promise. The text holds no ids, so that like faults count together."""


class Entry(NamedTuple):
    kind: str
    name: str
    milliseconds: float
    error: str


class Ledger:
    def __init__(self) -> None:
        self._entries: list[Entry] = []

    def note(self, kind: str, name: str, seconds: float, error: str = "") -> None:
        self._entries.append(Entry(kind, name, seconds * 1000, error))

    def call(self, name: str, began: float, error: str = "") -> None:
        self.note("rpc", name, perf_counter() - began, error)

    def collect(self) -> list[Entry]:
        entries, self._entries = self._entries, []
        return entries
