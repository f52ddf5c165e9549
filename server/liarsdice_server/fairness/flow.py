"""Whose share a call counts against."""

from collections.abc import Hashable
from contextvars import ContextVar

from liarsdice_server.frozen import Frozen


class Flow(Frozen, frozen=True):
    """Calls with the same address, connection and credential. It is known before authentication."""

    address: str
    connection: Hashable
    credential: str | None
    is_platform: bool
    # Whom it shares with, from the widest group to the narrowest. The first is the caller.
    path: tuple[Hashable, ...]


def flow_of(
    address: str, connection: Hashable, credential: str | None, *, is_platform: bool, http2: bool
) -> Flow:
    """One client has a single HTTP/2 connection, or else many HTTP/1.1 ones for a credential."""
    caller = "platform" if is_platform else address
    path = (caller, connection, credential) if http2 else (caller, credential, connection)
    return Flow(address, connection, credential, is_platform, path)


# The server's own work, such as bots' moves.
SERVER = Flow("", None, None, is_platform=False, path=("server", None, None))

# Each call runs in a task of its own, so this ends with the call.
current_flow = ContextVar("flow", default=SERVER)
