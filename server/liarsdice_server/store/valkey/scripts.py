"""The Lua scripts that run inside Valkey, and the requests that they take."""

from importlib.resources import files

import msgspec
from glide import Script

from liarsdice_server.frozen import Frozen

# With a shebang, Valkey rejects the whole script before it starts if it is out of memory,
# read-only or unable to save.
_WRITES = "#!lua\n"
_WRITES_WHEN_FULL = "#!lua flags=allow-oom\n"
_READS = "#!lua flags=no-writes\n"


def _source(shebang: str, name: str) -> str:
    sources = (files(__package__).joinpath(n).read_text("utf-8") for n in ("common.lua", name))
    return shebang + "".join(sources)


def _script(shebang: str, name: str) -> Script:
    return Script(_source(shebang, name))  # type: ignore[no-untyped-call]


WRITE = _script(_WRITES, "write.lua")
WRITE_WHEN_FULL = _script(_WRITES_WHEN_FULL, "write.lua")
WATCH = _script(_WRITES_WHEN_FULL, "watch.lua")
SET_ASIDE = _script(_WRITES_WHEN_FULL, "set_aside.lua")
DISCARD = _script(_WRITES_WHEN_FULL, "discard.lua")
RELEASE = _script(_WRITES_WHEN_FULL, "release.lua")
MOVE_KEY = _script(_WRITES_WHEN_FULL, "move_key.lua")
RESTORE = _script(_WRITES_WHEN_FULL, "restore.lua")
CHAT = _script(_WRITES, "chat.lua")
HEARTBEATS = _script(_WRITES_WHEN_FULL, "heartbeats.lua")
SIGHTINGS = _source(_WRITES_WHEN_FULL, "sightings.lua")  # glide cannot put a Script in a batch
FIND = _script(_READS, "find.lua")
EVENTS = _script(_READS, "events.lua")
SCAN = _script(_READS, "scan.lua")
WRITE_PROBE = _WRITES + "return 1"
WRITE_WHEN_FULL_PROBE = _WRITES_WHEN_FULL + "return 1"

pack = msgspec.msgpack.Encoder().encode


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
    checksum: str
    due_at: str
    index: IndexChange | None
    write_id: str  # lets a script that is sent twice recognize its own write
    replica: str
    publish: str  # the command: PUBLISH or SPUBLISH
    channels: str  # the prefix of every replica's channel


class SetAsideRequest(Frozen, frozen=True):
    game_id: str
    why: str
    expected: str | None  # the stored version, or None for any
    missing: str | None  # for a game that does not exist, the member of an index that names it
    keep: int  # seconds
    # These are as for a deletion.
    version: str
    replica: str
    publish: str
    channels: str


class Notification(Frozen, frozen=True):
    """What `notify` in common.lua needs."""

    game_id: str
    version: str  # or a word for what else has changed
    replica: str
    publish: str
    channels: str
