"""Tells a game's histories apart. A store that loses writes gives their revisions out again."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from liarsdice_server.tables.state import Table


def checksum_after(table: Table, events: Iterable[bytes]) -> int:
    return crc32(b"".join(events), table.checksum)


def follows(table: Table, earlier: Table, events: Sequence[bytes]) -> bool:
    """Whether `table` has all the events of `earlier`, and then these."""
    if table.revision != earlier.revision + len(events):
        return False
    # Format 1 has no checksum, and during an upgrade an old replica adds events without one.
    return not earlier.checksum or table.checksum == checksum_after(earlier, events)
