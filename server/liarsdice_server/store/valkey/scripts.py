"""The Lua scripts that run inside Valkey, and the request that write.lua takes."""

from importlib.resources import files

from glide import Script

from liarsdice_server.frozen import Frozen

# With a shebang, Valkey rejects the whole script before it starts if it is out of memory,
# read-only or unable to save.
_WRITES = "#!lua\n"
_WRITES_WHEN_FULL = "#!lua flags=allow-oom\n"
_READS = "#!lua flags=no-writes\n"


def _script(shebang: str, name: str) -> Script:
    source = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return Script(shebang + source)  # type: ignore[no-untyped-call]


COMMIT = _script(_WRITES, "write.lua")
DELETE = _script(_WRITES_WHEN_FULL, "write.lua")
WATCH = _script(_WRITES_WHEN_FULL, "watch.lua")
FIND = _script(_READS, "find.lua")
WRITE_PROBE = _WRITES + "return 1"


class IndexChange(Frozen, frozen=True):
    removed_keys: frozenset[str]
    added_keys: frozenset[str]
    removed_entries: frozenset[str]
    added_entries: frozenset[str]
    games: str  # the prefix of every game's key


class WriteRequest(Frozen, frozen=True):
    """Packed into one argument, because glide spends microseconds on each argument.

    Numbers are strings, because Lua would round them.
    """

    game_id: str
    expected: str  # the stored version, or "" for a new game
    version: str
    due_at: str
    index: IndexChange | None
    write_id: str  # lets a script that is sent twice recognize its own write
    replica: str
    publish: str  # the command: PUBLISH or SPUBLISH
    channels: str  # the prefix of every replica's channel
