"""The calls that make games and give out seats."""

import secrets

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.runtime.lag import Load
from liarsdice_server.runtime.transactions import Keeper
from liarsdice_server.tables import ids, index
from liarsdice_server.tables.commands import create as creation
from liarsdice_server.tables.commands import join as joining
from liarsdice_server.tables.commands import rematch
from liarsdice_server.tables.commands.dispatch import Outcome
from liarsdice_server.tables.permissions import Caller, TokenHolder, Unknown, bad_token, identity
from liarsdice_server.tables.state import Table


class Seating:
    def __init__(self, keeper: Keeper, load: Load, max_games: int) -> None:
        self._keeper = keeper
        self._store = keeper.store
        self._load = load
        self._max_games = max_games

    async def create(self, request: pb.CreateGameRequest, caller: Caller) -> Table:
        keeper = self._keeper
        creation.check_creator(request, caller, keeper.clock.now())
        fingerprint = joining.fingerprint_for(request, caller)
        partition = (
            ids.partition_of_key(fingerprint.scope)
            if fingerprint
            else secrets.randbelow(ids.PARTITIONS)
        )
        while True:
            if fingerprint and (table := await self._store.find(partition, fingerprint.scope)):
                fingerprint.recorded_answer(table)
                return table
            change = creation.create(
                request,
                caller,
                fingerprint,
                partition,
                _entropy(),
                keeper.clock.now(),
                keeper.policy,
            )
            if await self._commit(None, change.table, change.events):
                return change.table

    async def join(self, request: pb.JoinGameRequest, caller: Caller) -> Outcome:
        keeper = self._keeper
        if isinstance(caller, Unknown):
            # Refused first, or anyone could learn which codes are live.
            raise Refusal(Reason.BAD_CREDENTIAL, caller.problem)
        code = ids.read_invite_code(request.invite_code)
        while True:
            table = await self._store.find(ids.partition_of_code(code), index.invite_key(code))
            if table is None and isinstance(caller, TokenHolder):
                raise bad_token()  # as for a live code, since the token is unchecked
            if table is None:
                raise Refusal(
                    Reason.INVITE_NOT_FOUND, "no game has this invite code; ask for it again"
                )
            outcome = joining.join(table, request, caller, keeper.clock.now(), keeper.policy)
            if await self._commit(table, outcome.table, outcome.events):
                return outcome

    async def quick_match(self, request: pb.QuickMatchRequest, caller: Caller) -> Outcome:
        keeper = self._keeper
        identity(caller, request.as_player_id, "as_player_id", keeper.clock.now())
        fingerprint = joining.fingerprint_for(request, caller, request.as_player_id)
        pool = joining.pool_of(request)
        partition = ids.partition_of_key(pool)
        while True:
            table = await self._store.find(partition, fingerprint.scope) if fingerprint else None
            table = table or await self._store.find(partition, pool)
            now = keeper.clock.now()
            if table:
                outcome = joining.join(table, request, caller, now, keeper.policy)
            else:
                outcome = joining.open_quick_match(request, caller, _entropy(), now, keeper.policy)
            if await self._commit(table, outcome.table, outcome.events):
                return outcome

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> Outcome:
        keeper = self._keeper
        while True:
            ended = await keeper.load(request.game_id)
            wish = rematch.wish_for(ended, request, caller, keeper.clock.now())
            table = await self._store.load(wish.game_id)
            now = keeper.clock.now()
            if table:
                outcome = rematch.join_rematch(table, wish, now, keeper.policy)
            else:
                outcome = rematch.open_rematch(ended, wish, _entropy(), now, keeper.policy)
            if await self._commit(table, outcome.table, outcome.events, keep=ended.game_id):
                break
        while (old := await self._store.load(ended.game_id)) and not old.rematch_id:
            change = rematch.announce(old, wish, keeper.clock.now(), keeper.policy)
            if await keeper.commit(old, change.table, change.events):
                break
        return outcome

    async def _commit(
        self, before: Table | None, after: Table, events: tuple[bytes, ...], keep: str = ""
    ) -> bool:
        if before is None:
            await self._make_room(keep)
        return await self._keeper.commit(before, after, events)

    async def _make_room(self, keep: str) -> None:
        if self._load.overloaded:
            raise Refusal(Reason.SERVER_FULL, "the server is too busy for a new game; try later")
        if await self._store.count(index.listing()) < self._max_games:
            return
        # Creations that race all reach for the oldest, so those that lose go on down the shelf.
        after = ""
        while positions := await self._store.scan(index.EVICTABLE, after, 8):
            for game_id in map(index.game_at, positions):
                table = await self._keeper.load_listed(game_id) if game_id != keep else None
                if table and await self._keeper.delete(table):
                    return
            after = positions[-1]
        raise Refusal(Reason.SERVER_FULL, "the server holds all the games it allows; try later")


def _entropy() -> creation.Entropy:
    return creation.Entropy(*(secrets.token_bytes(32) for _ in creation.Entropy.__struct_fields__))
