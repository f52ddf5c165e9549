"""What a table remembers of requests, so that a retry gets the first answer and changes nothing.

A table's receipts are books of fixed-size lines, packed so that they cost little to keep and to
store. Each caller has a scope of their last 16 requests. A request that gave out tokens has a scope
to itself, which is never dropped.
"""

from hashlib import blake2b
from struct import Struct

from google.protobuf.message import Message

from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.tables.ids import digest
from liarsdice_server.tables.permissions import Caller, Login, Platform, TokenHolder
from liarsdice_server.tables.state import Table

KEPT = 16
# The books of creations and quick matches, which must be found with no game id.
FINDABLE = "first:"
_HASH = 8
_LINE = Struct(f"<{_HASH}s{_HASH}sii")

# A move's first and last revision, or the seat and the generation of a token.
Answer = tuple[int, int]


class Fingerprint:
    """One request, as a scope would record it."""

    __slots__ = ("content", "request", "scope")

    def __init__(self, scope: str, request_id: str, request: Message) -> None:
        self.scope = scope
        self.request = blake2b(request_id.encode(), digest_size=_HASH).digest()
        content = type(request).__name__.encode() + request.SerializeToString(deterministic=True)
        self.content = blake2b(content, digest_size=_HASH).digest()

    def recorded_answer(self, table: Table) -> Answer | None:
        lines = table.idempotency.get(self.scope, b"")
        if self.request not in lines:
            return None
        for request, content, first, second in _LINE.iter_unpack(lines):
            if request != self.request:
                continue
            if content != self.content:
                raise Refusal(
                    Reason.REQUEST_ID_REUSED,
                    "this request_id was used for a different request; use a new one",
                )
            return first, second
        return None

    def recorded(self, table: Table, answer: Answer) -> dict[str, bytes]:
        kept = table.idempotency.get(self.scope, b"")[-(KEPT - 1) * _LINE.size :]
        return {
            **table.idempotency,
            self.scope: kept + _LINE.pack(self.request, self.content, *answer),
        }


def caller_scope(table: Table, caller: Caller, as_player_id: str) -> str:
    if isinstance(caller, TokenHolder):
        # By occupant, so that a rotated token keeps its scope and a newcomer starts afresh.
        return f"seat:{table.seats[caller.seat - 1].arrival}"
    return _name(caller, as_player_id)


def request_scope(caller: Caller, as_player_id: str, request_id: str, *, findable: bool) -> str:
    return (FINDABLE if findable else "join:") + digest(_name(caller, as_player_id), request_id)


def _name(caller: Caller, as_player_id: str) -> str:
    if isinstance(caller, Login):
        return f"login:{caller.player_id}"
    if isinstance(caller, Platform):
        return f"platform:{as_player_id}"
    return f"token:{caller.token}" if isinstance(caller, TokenHolder) else "guest"
