"""Idempotency records, which let a retry get the first answer and change nothing.

Records are grouped by scope, and packed into bytes so that they are cheap to keep and to store.
Each caller has a scope with their last 16 requests. A request that issued tokens has a scope of its
own, which is kept at least while its player has the seat. The scopes' names are part of the stored
format.
"""

from functools import cache
from hashlib import blake2b
from struct import Struct
from typing import Any, Protocol

from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.tables.ids import digest
from liarsdice_server.tables.permissions import Caller, Login, Platform, TokenHolder
from liarsdice_server.tables.state import Table

RECORDS_PER_SCOPE = 16
# A table with this many scopes forgets players who left, and records no repeated join.
MAX_SCOPES = 200
# The scopes of CreateGame and QuickMatch are unique keys, since a retry has no game id to give.
INDEXED = "first:"
_UNINDEXED = "join:"
_SEAT = "seat:"
_HASH = 8
_EMPTY_HASH = blake2b(digest_size=_HASH)  # copying a hash is cheaper than making one
_RECORD = Struct(f"<{_HASH}s{_HASH}sii")

# A move's first and last revision, or the seat and the generation of a token.
Answer = tuple[int, int]


class Retryable(Protocol):
    """A request message that has a request id."""

    request_id: str

    def SerializeToString(self, *, deterministic: Any = ...) -> bytes: ...


class Remembers(Protocol):
    """A table, or its chat."""

    @property
    def idempotency(self) -> dict[str, bytes]: ...


class Fingerprint:
    """Hashes of a request's id and of its content."""

    __slots__ = ("_content", "_id", "scope")

    def __init__(self, scope: str, request: Retryable) -> None:
        self.scope = scope
        of_id, of_content = _EMPTY_HASH.copy(), _hash_of_name(type(request)).copy()
        of_id.update(request.request_id.encode())
        of_content.update(request.SerializeToString(deterministic=True))
        self._id, self._content = of_id.digest(), of_content.digest()

    def recorded_answer(self, table: Remembers) -> Answer | None:
        """Raises REQUEST_ID_REUSED if the id is recorded with other content."""
        records = table.idempotency.get(self.scope, b"")
        if records.find(self._id) < 0:  # `in` first tries it as an integer
            return None
        for request_id, content, first, second in _RECORD.iter_unpack(records):
            if request_id != self._id:
                continue
            if content != self._content:
                raise Refusal(
                    Cause.REQUEST_ID_REUSED,
                    "this request_id was used for a different request; use a new one",
                )
            return first, second
        return None

    def record(self, table: Remembers, answer: Answer) -> dict[str, bytes]:
        """The table's records with this request's added."""
        kept = table.idempotency.get(self.scope, b"")[-(RECORDS_PER_SCOPE - 1) * _RECORD.size :]
        records = kept + _RECORD.pack(self._id, self._content, *answer)
        return {**table.idempotency, self.scope: records}


@cache
def _hash_of_name(request_type: type) -> blake2b:
    return blake2b(request_type.__name__.encode(), digest_size=_HASH)


def caller_scope(table: Table, caller: Caller, as_player_id: str) -> str:
    if isinstance(caller, TokenHolder):
        # By occupant, so that a rotated token keeps its records and a new player has none.
        return f"{_SEAT}{table.seats[caller.seat - 1].arrival}"
    return _name(caller, as_player_id)


def request_scope(caller: Caller, as_player_id: str, request_id: str, *, indexed: bool) -> str:
    return (INDEXED if indexed else _UNINDEXED) + digest(_name(caller, as_player_id), request_id)


def without_departed(table: Table) -> dict[str, bytes]:
    """The table's records, less those for tokens of players who have left its lobby."""
    present = {f"{_SEAT}{seat.arrival}" for seat in table.seats}

    def is_needed(scope: str, records: bytes) -> bool:
        if scope.startswith((INDEXED, _UNINDEXED)):
            _, _, number, generation = _RECORD.unpack_from(records)
            return not number or 0 < table.seats[number - 1].arrival <= generation
        return scope in present or not scope.startswith(_SEAT)

    return {scope: kept for scope, kept in table.idempotency.items() if is_needed(scope, kept)}


def _name(caller: Caller, as_player_id: str) -> str:
    if isinstance(caller, Login):
        return f"login:{caller.player_id}"
    if isinstance(caller, Platform):
        return f"platform:{as_player_id}"
    return f"token:{caller.token}" if isinstance(caller, TokenHolder) else "guest"
