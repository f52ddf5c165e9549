"""What a transport hands to the pipeline."""

from collections.abc import Awaitable, Callable
from typing import Any

from google.protobuf.message import Message

from liarsdice_server.frozen import Frozen
from liarsdice_server.tables.encoding.updates import Reply, WatchUpdate

# The next message from the client, or None once it has no more to send.
Read = Callable[[], Awaitable[bytes | None]]
# Sends the frames as one message, and returns when there is room for the next.
Write = Callable[[list[bytes]], Awaitable[None]]


class Disconnected(Exception):
    """A `Read` or a `Write` found that the client has gone."""


class Codec(Frozen, frozen=True):
    """How a transport reads requests, and frames what streams send."""

    decode: Callable[[type[Message], bytes], Any]  # raises a Refusal
    watch_response: Callable[[WatchUpdate], bytes]
    multiplex_update: Callable[[int, Reply], bytes]


class Call(Frozen, frozen=True):
    codec: Codec
    peer: str  # an IP address, with or without a port
    # Request headers. Repeated X-Forwarded-For headers are joined with commas.
    authorization: str | None = None
    traceparent: str = ""
    x_forwarded_for: str = ""


class Stream(Frozen, frozen=True):
    """A streaming call."""

    call: Call
    read: Read
    write: Write
