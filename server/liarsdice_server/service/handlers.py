"""The unary calls. Each takes a request and its caller, and gives the encoded response."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.host import Host
from liarsdice_server.service.paging import page_size, page_token, read_page_token
from liarsdice_server.tables import fields, index
from liarsdice_server.tables.commands import dispatch as requests
from liarsdice_server.tables.commands.dispatch import Action, Outcome, Request
from liarsdice_server.tables.encoding import fragments
from liarsdice_server.tables.encoding.views import public_view
from liarsdice_server.tables.encoding.wire import nest, nest_each, tag
from liarsdice_server.tables.odds import odds_for
from liarsdice_server.tables.permissions import Caller, Guest, TokenHolder, identity
from liarsdice_server.tables.state import Table
from liarsdice_server.tables.tokens import spectator_token, token_for

Method = Callable[[Any, Caller], Awaitable[bytes]]

# Every response that has a view has it first, and every move's has its events in the same place.
_VIEW = tag(pb.GetGameResponse, "view")
_MOVE_EVENTS = tag(pb.SubmitBidResponse, "events")
_SERVER_TIME = tag(pb.GetGameResponse, "server_time")
_LISTED_EVENTS = tag(pb.ListEventsResponse, "events")
_GAMES = tag(pb.ListGamesResponse, "games")
# Half of what a gRPC client takes by default.
_LARGEST_PAGE = 2 << 20


class Service:
    def __init__(self, host: Host) -> None:
        self._keeper = host.keeper
        self._store = host.keeper.store
        self._seating = host.seating

    def methods(self) -> dict[str, Method]:
        return {
            "CreateGame": self._create_game,
            "SubmitBid": partial(self._move, requests.SUBMIT_BID),
            "CallLiar": partial(self._move, requests.CALL_LIAR),
            "CallSpotOn": partial(self._move, requests.CALL_SPOT_ON),
            "GetGame": self._get_game,
            "ListEvents": self._list_events,
            "LeaveGame": partial(self._act, requests.LEAVE_GAME),
            "GetOdds": self._get_odds,
            "JoinGame": partial(self._take_seat, self._seating.join),
            "QuickMatch": partial(self._take_seat, self._seating.quick_match),
            "StartGame": partial(self._act, requests.START_GAME),
            "RemovePlayer": partial(self._act, requests.REMOVE_PLAYER),
            "ReclaimSeat": partial(self._act, requests.RECLAIM_SEAT),
            "Rematch": partial(self._take_seat, self._seating.rematch),
            "ListGames": self._list_games,
            "RotateSeatToken": self._rotate_seat_token,
            "AbortGame": partial(self._act, requests.ABORT_GAME),
        }

    async def _create_game(self, request: pb.CreateGameRequest, caller: Caller) -> bytes:
        table = await self._seating.create(request, caller)
        # The first generation of a named seat is its number, whatever has happened since.
        people = [seat for seat, player in enumerate(request.seats, 1) if not player.bot_level]
        rest = pb.CreateGameResponse(
            seat_tokens=[pb.SeatToken(seat=n, token=token_for(table, n, n)) for n in people],
            spectator_token=spectator_token(table),
            invite_code=table.invite_code,
        )
        return self._view(table, 0) + rest.SerializeToString()

    async def _move(self, action: Action[Request], request: Request, caller: Caller) -> bytes:
        outcome = await self._keeper.act(action, request, caller)
        first, last = outcome.answer
        events = outcome.events or await self._store.events(
            request.game_id, first - 1, last - first + 1
        )
        return self._view(outcome.table, outcome.seat) + nest_each(_MOVE_EVENTS, events)

    async def _act(self, action: Action[Request], request: Request, caller: Caller) -> bytes:
        outcome = await self._keeper.act(action, request, caller)
        return self._view(outcome.table, outcome.seat)

    async def _rotate_seat_token(self, request: pb.RotateSeatTokenRequest, caller: Caller) -> bytes:
        outcome = await self._keeper.act(requests.ROTATE_SEAT_TOKEN, request, caller)
        token = token_for(outcome.table, *outcome.answer)
        return pb.RotateSeatTokenResponse(token=token).SerializeToString()

    async def _get_game(self, request: pb.GetGameRequest, caller: Caller) -> bytes:
        game_id = request.game_id or (caller.game_id if isinstance(caller, TokenHolder) else "")
        table, seat = await self._keeper.look(game_id, caller, request.as_player_id)
        now = fragments.timestamp(self._keeper.clock.now())
        return self._view(table, seat) + nest(_SERVER_TIME, now)

    async def _get_odds(self, request: pb.GetOddsRequest, caller: Caller) -> bytes:
        table, seat = await self._keeper.look(request.game_id, caller, request.as_player_id)
        return odds_for(table, seat, request).SerializeToString()

    async def _list_events(self, request: pb.ListEventsRequest, caller: Caller) -> bytes:
        table, _ = await self._keeper.look(request.game_id, caller, request.as_player_id)
        size = page_size(request.page_size)
        after = int(read_page_token(table.game_id, request.page_token) or "0", 16)
        if after > table.revision:
            raise fields.invalid("page_token", "is past the end of this game")
        events = await self._store.events(table.game_id, after, size)
        last = after + len(events)
        rest = pb.ListEventsResponse(
            next_page_token=page_token(table.game_id, f"{last:x}") if last < table.revision else ""
        )
        return nest_each(_LISTED_EVENTS, events) + rest.SerializeToString()

    async def _list_games(self, request: pb.ListGamesRequest, caller: Caller) -> bytes:
        if isinstance(caller, Guest):
            raise Refusal(Reason.BAD_CREDENTIAL, "listing games needs an API key or a player's JWT")
        now = self._keeper.clock.now()
        player_id, _ = identity(caller, request.as_player_id, "as_player_id", now)
        fields.check_enum("state", request.state, pb.GameState.values())
        size = page_size(request.page_size)
        shelf = index.listing(request.state, player_id)
        after = read_page_token(shelf, request.page_token)
        positions = await self._store.scan(shelf, after, size + 1)
        page = bytearray()
        for position in positions[:size]:
            after = position
            table = await self._keeper.load_listed(index.game_at(position))
            if table and request.state in (pb.GAME_STATE_UNSPECIFIED, table.state):
                page += nest(_GAMES, public_view(table))
            if len(page) > _LARGEST_PAGE:
                break
        more = positions and after != positions[-1]
        rest = pb.ListGamesResponse(next_page_token=page_token(shelf, after) if more else "")
        return bytes(page) + rest.SerializeToString()

    async def _take_seat(
        self, seat: Callable[[Any, Caller], Awaitable[Outcome]], request: object, caller: Caller
    ) -> bytes:
        """JoinGame, QuickMatch and Rematch answer with the same fields."""
        outcome = await seat(request, caller)
        rest = pb.JoinGameResponse(token=token_for(outcome.table, *outcome.answer))
        return self._view(outcome.table, outcome.seat) + rest.SerializeToString()

    def _view(self, table: Table, seat: int) -> bytes:
        return nest(_VIEW, self._keeper.feeds.view_for(table, seat))
