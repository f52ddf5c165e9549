"""How a store finds a table other than by its id. These strings are part of the stored format."""

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.tables.idempotency import FINDABLE
from liarsdice_server.tables.ids import GAME_ID_LENGTH, digest
from liarsdice_server.tables.state import Table

# Ended games that may make room for new ones, the longest ended first.
EVICTABLE = "spare"
# Ended games whose result the webhook has yet to take.
UNPOSTED = "unposted"
_END_OF_TIME = 10**14 - 1


class Index(Frozen, frozen=True):
    # Keys that one game at a time may hold, within its partition.
    unique_keys: frozenset[str] = frozenset()
    # Each is "shelf/position". A position is 14 digits and the game's id, and sorts as text.
    entries: frozenset[str] = frozenset()


def invite_key(code: str) -> str:
    return f"invite:{code}"


def listing(state: int = 0, player_id: str = "") -> str:
    """The shelf of games, newest first, in that state and with that player; 0 and "" mean any."""
    return f"games:{state}:{digest(player_id) if player_id else ''}"


def game_at(position: str) -> str:
    return position[-GAME_ID_LENGTH:]


def index_of(table: Table | None) -> Index:
    if table is None:
        return Index()
    claims = {scope for scope in table.idempotency if scope.startswith(FINDABLE)}
    if table.invite_code:
        claims.add(invite_key(table.invite_code))
    if table.pool and table.state == pb.GAME_STATE_LOBBY:
        claims.add(table.pool)
    players = ["", *(seat.player_id for seat in table.seats if seat.verified and seat.arrival)]
    position = f"{_END_OF_TIME - table.created_at:014}{table.game_id}"
    entries = {
        f"{listing(state, player)}/{position}" for player in players for state in (0, table.state)
    }
    if table.ending:
        entries.add(
            f"{UNPOSTED if table.delivery else EVICTABLE}/{table.ending.time:014}{table.game_id}"
        )
    return Index(frozenset(claims), frozenset(entries))


def reindex(before: Table | None, after: Table | None) -> tuple[Index, Index] | None:
    """What to take out and what to put in, or None when play goes on, which alters neither."""
    if before and after and before.state == after.state == pb.GAME_STATE_PLAYING:
        return None
    old, new = index_of(before), index_of(after)
    return (
        Index(old.unique_keys - new.unique_keys, old.entries - new.entries),
        Index(new.unique_keys - old.unique_keys, new.entries - old.entries),
    )
