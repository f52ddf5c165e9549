"""The methods' handlers. Each takes a request and its caller; a unary one returns protobuf."""

import asyncio

from liarsdice import v1 as pb
from liarsdice_server.fairness.quota import Quota
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.feeds import Feeds
from liarsdice_server.runtime.games import Games
from liarsdice_server.runtime.matchmaking import Matchmaking
from liarsdice_server.runtime.poll import poll
from liarsdice_server.runtime.watches import Watches
from liarsdice_server.service.call import ResponseStream
from liarsdice_server.service.pacing import Pacer
from liarsdice_server.service.paging import page_size, page_token, read_page_token
from liarsdice_server.store.event_log import read_events
from liarsdice_server.store.interface import DamagedGame, Store
from liarsdice_server.tables import fields, index
from liarsdice_server.tables.commands import admin
from liarsdice_server.tables.commands.dispatch import Action, Outcome, Request
from liarsdice_server.tables.encoding import responses
from liarsdice_server.tables.encoding.updates import Ack, watch_response
from liarsdice_server.tables.encoding.views import public_view
from liarsdice_server.tables.odds import odds_for
from liarsdice_server.tables.permissions import Caller, Guest, Platform, TokenHolder, identity
from liarsdice_server.tables.tokens import spectator_token, token_for

# Half of what a gRPC client accepts by default.
_MAX_PAGE_BYTES = 2 << 20


class Handlers:
    def __init__(
        self,
        store: Store,
        games: Games,
        matchmaking: Matchmaking,
        feeds: Feeds,
        watches: Watches,
        clock: Clock,
        buffers: Quota,
    ) -> None:
        self._store = store
        self._games = games
        self._matchmaking = matchmaking
        self._view = feeds.view_for
        self._watches = watches
        self._clock = clock
        self._buffers = buffers

    async def create_game(self, request: pb.CreateGameRequest, caller: Caller, key: str) -> bytes:
        table = await self._matchmaking.create_game(request, caller, key)
        # A named seat's first generation is its number, whatever has happened since.
        people = [seat for seat, player in enumerate(request.seats, 1) if not player.bot_level]
        tokens = pb.CreateGameResponse(
            seat_tokens=[pb.SeatToken(seat=n, token=token_for(table, n, n)) for n in people],
            spectator_token=spectator_token(table),
            invite_code=table.invite_code,
        )
        return responses.with_view(self._view(table, 0), tokens)

    async def join_game(self, request: pb.JoinGameRequest, caller: Caller, key: str) -> bytes:
        return self._seated(await self._matchmaking.join_game(request, caller, key))

    async def quick_match(self, request: pb.QuickMatchRequest, caller: Caller, key: str) -> bytes:
        return self._seated(await self._matchmaking.quick_match(request, caller, key))

    async def rematch(self, request: pb.RematchRequest, caller: Caller, key: str) -> bytes:
        return self._seated(await self._matchmaking.rematch(request, caller, key))

    async def move(self, action: Action[Request], request: Request, caller: Caller) -> bytes:
        outcome = await self._games.act(action, request, caller)
        first, last = outcome.answer
        # A retry makes no events, so it reads those of the first attempt.
        events = outcome.events or await read_events(
            self._store, request.game_id, first - 1, last - first + 1
        )
        return responses.move(self._view(outcome.table, outcome.seat), events)

    async def move_command(
        self, action: Action[Request], request: Request, caller: Caller, _: object
    ) -> Ack:
        outcome = await self._games.act(action, request, caller)
        return Ack(outcome.answer[1])

    async def act(self, action: Action[Request], request: Request, caller: Caller) -> bytes:
        outcome = await self._games.act(action, request, caller)
        return responses.with_view(self._view(outcome.table, outcome.seat))

    async def abort_game(self, request: pb.AbortGameRequest, caller: Caller) -> bytes:
        """A damaged game has no table to end, so it is deleted."""
        try:
            return await self.act(admin.abort_game, request, caller)
        except DamagedGame:
            if not (isinstance(caller, Platform) and await self._store.discard(request.game_id)):
                raise
        view = pb.GameView(
            game_id=request.game_id, state=pb.GAME_STATE_ABORTED, end_reason=pb.END_REASON_ABORTED
        )
        return responses.with_view(view.SerializeToString())

    async def rotate_seat_token(self, request: pb.RotateSeatTokenRequest, caller: Caller) -> bytes:
        outcome = await self._games.act(admin.rotate_seat_token, request, caller)
        token = token_for(outcome.table, *outcome.answer)
        return pb.RotateSeatTokenResponse(token=token).SerializeToString()

    async def get_game(self, request: pb.GetGameRequest, caller: Caller) -> bytes:
        game_id = request.game_id or (caller.game_id if isinstance(caller, TokenHolder) else "")
        table, seat = await self._games.open(game_id, caller, request.as_player_id)
        return responses.get_game(self._view(table, seat), self._clock.now())

    async def get_odds(self, request: pb.GetOddsRequest, caller: Caller) -> bytes:
        table, seat = await self._games.open(request.game_id, caller, request.as_player_id)
        return odds_for(table, seat, request).SerializeToString()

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
        size = page_size(request.page_size)
        listing = index.listing(request.state, player_id)
        after = read_page_token(listing, request.page_token)
        sort_keys = await self._store.scan(listing, after, size + 1)
        views, page_bytes, pacer = [], 0, Pacer()
        for after in sort_keys[:size]:
            table = await self._games.load_listed(after)
            if table and request.state in (pb.GAME_STATE_UNSPECIFIED, table.state):
                views.append(public_view(table))
                page_bytes += len(views[-1])
                await pacer.add(views[-1])
            if page_bytes > _MAX_PAGE_BYTES:
                break
        more = sort_keys and after != sort_keys[-1]
        return responses.list_games(views, page_token(listing, after) if more else "")

    async def watch_game(
        self, request: pb.WatchGameRequest, caller: Caller, stream: ResponseStream
    ) -> None:
        woken, frame = asyncio.Event(), stream.call.codec.watch_response
        watch = await self._watches.open(request, caller, woken.set)
        try:
            while not watch.finished:
                await woken.wait()
                if self._buffers.is_short(stream.call.flow):
                    await self._buffers.wait_for_room(stream.call.flow)
                woken.clear()
                if update := await watch.next_update():
                    await stream.write(frame(update))
        finally:
            watch.close()

    async def poll_game(self, request: pb.PollGameRequest, caller: Caller) -> bytes:
        # PollGameResponse has the same fields as WatchGameResponse, except for the heartbeat.
        return watch_response(await poll(self._watches, self._clock, request, caller))

    def _seated(self, outcome: Outcome) -> bytes:
        """JoinGame, QuickMatch and Rematch answer with the same fields."""
        token = pb.JoinGameResponse(token=token_for(outcome.table, *outcome.answer))
        return responses.with_view(self._view(outcome.table, outcome.seat), token)
