"""The calls that answer one page at a time."""

from collections.abc import Callable

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.games import Games
from liarsdice_server.service.pacing import Pacer
from liarsdice_server.service.paging import page_size, page_token, read_page_token
from liarsdice_server.store.event_log import read_events
from liarsdice_server.store.interface import Store
from liarsdice_server.tables import expulsions, fields, index, seats
from liarsdice_server.tables.encoding import responses
from liarsdice_server.tables.encoding.views import public_view
from liarsdice_server.tables.permissions import Caller, Guest, identity
from liarsdice_server.tables.state import Table

# Half of what a gRPC client accepts by default.
_MAX_PAGE_BYTES = 2 << 20


class Listing:
    def __init__(self, store: Store, games: Games, clock: Clock) -> None:
        self._store = store
        self._games = games
        self._clock = clock

    async def list_events(self, request: pb.ListEventsRequest, caller: Caller) -> bytes:
        table, _ = await self._games.open(request.game_id, caller, request.as_player_id)
        size = page_size(request.page_size)
        after = int(read_page_token(table.game_id, request.page_token) or "0", 16)
        if after > table.revision:
            raise fields.invalid(
                Cause.PAGE_TOKEN_PAST_END, "page_token", "is past the end of this game"
            )
        events = await read_events(self._store, table.game_id, after, size)
        last = after + len(events)
        more = last < table.revision
        return responses.list_events(events, page_token(table.game_id, f"{last:x}") if more else "")

    async def list_games(self, request: pb.ListGamesRequest, caller: Caller) -> bytes:
        if isinstance(caller, Guest):
            raise Refusal(Cause.LOGIN_REQUIRED, "listing games needs an API key or a player's JWT")
        player_id, _ = identity(caller, request.as_player_id, "as_player_id", self._clock.now())
        fields.check_enum("state", request.state, pb.GameState.values())

        def encode(table: Table) -> bytes | None:
            matches = request.state in (pb.GAME_STATE_UNSPECIFIED, table.state)
            return public_view(table) if matches else None

        listing = index.listing(request.state, player_id)
        return responses.list_games(*await self._page(listing, request, encode))

    async def list_lobbies(self, request: pb.ListLobbiesRequest, caller: Caller) -> bytes:
        player_id, _ = identity(caller, "", "as_player_id", self._clock.now())
        fields.check_name("pool", request.pool)

        def encode(table: Table) -> bytes | None:
            is_closed = seats.is_worn_out(table) or expulsions.is_banned(table, player_id)
            if is_closed or not index.is_on_offer(table):
                return None
            return responses.with_view(public_view(table), pb.Lobby(invite_code=table.invite_code))

        return responses.list_lobbies(
            *await self._page(index.lobbies(request.pool), request, encode)
        )

    async def _page(
        self,
        listing: str,
        request: pb.ListGamesRequest | pb.ListLobbiesRequest,
        encode: Callable[[Table], bytes | None],
    ) -> tuple[list[bytes], str]:
        """The items, and the next page's token. `encode` may leave a game out."""
        size, after = page_size(request.page_size), read_page_token(listing, request.page_token)
        sort_keys = await self._store.scan(listing, after, size + 1)
        items, page_bytes, pacer = [], 0, Pacer()
        for after in sort_keys[:size]:
            table = await self._games.load_listed(after)
            if table and (item := encode(table)):
                items.append(item)
                page_bytes += len(item)
                await pacer.add(item)
            if page_bytes > _MAX_PAGE_BYTES:
                break
        more = sort_keys and after != sort_keys[-1]
        return items, page_token(listing, after) if more else ""
