"""The calls that create games and give out seats."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause, Reason, Refusal
from liarsdice_server.runtime.capacity import Capacity
from liarsdice_server.runtime.clock import Clock
from liarsdice_server.runtime.games import Games
from liarsdice_server.runtime.transactions import Transactions
from liarsdice_server.store.interface import Store
from liarsdice_server.tables import ids, index, seats
from liarsdice_server.tables.change import Commit
from liarsdice_server.tables.commands import create, join, rematch
from liarsdice_server.tables.commands.create import Entropy, RandomBytes
from liarsdice_server.tables.commands.dispatch import Outcome
from liarsdice_server.tables.permissions import (
    BadCredential,
    Caller,
    TokenHolder,
    bad_token,
    identity,
)
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table

_Decision = TypeVar("_Decision", bound=Commit)


class Matchmaking:
    """Each call takes its caller's `key`, which names the account that its limits count on."""

    def __init__(
        self,
        store: Store,
        games: Games,
        transactions: Transactions,
        capacity: Capacity,
        clock: Clock,
        random_bytes: RandomBytes,
        policy: Policy,
    ) -> None:
        self._store = store
        self._games = games
        self._transactions = transactions
        self._capacity = capacity
        self._clock = clock
        self._random_bytes = random_bytes
        self._policy = policy

    async def create_game(self, request: pb.CreateGameRequest, caller: Caller, key: str) -> Table:
        create.check_creator(request, caller, self._clock.now())
        fingerprint = join.fingerprint_for(request, caller)
        scope = fingerprint.scope if fingerprint else self._random_bytes(1).hex()
        partition, creator = ids.partition_of_key(scope), ids.account_of(key)

        async def find_earlier() -> Table | None:
            return await self._store.find(partition, fingerprint.scope) if fingerprint else None

        def decide(earlier: Table | None, now: int) -> Commit:
            if earlier and fingerprint:
                fingerprint.recorded_answer(earlier)  # refuses a reused id
                return Commit(earlier, ())
            return create.create_game(
                request, caller, fingerprint, partition, self._entropy(), now, self._policy, creator
            )

        return (await self._find_or_open(find_earlier, decide, creator)).table

    async def join_game(self, request: pb.JoinGameRequest, caller: Caller, key: str) -> Outcome:
        if isinstance(caller, BadCredential):
            # Refused first, or anybody could learn which codes are in use.
            raise caller.refusal()
        code = ids.read_invite_code(request.invite_code)

        def decide(table: Table | None, now: int) -> Outcome:
            if table:
                return join.join_game(
                    table, request, caller, now, self._policy, ids.account_of(key)
                )
            if isinstance(caller, TokenHolder):
                raise bad_token()  # as for a code in use, since the token is not verified yet
            raise Refusal(Cause.INVITE_NOT_FOUND, "no game has this invite code; ask for it again")

        find = partial(self._store.find, ids.partition_of_code(code), index.invite_key(code))
        return await self._transactions.run(find, decide)

    async def quick_match(self, request: pb.QuickMatchRequest, caller: Caller, key: str) -> Outcome:
        player_id, verified = identity(
            caller, request.as_player_id, "as_player_id", self._clock.now()
        )
        fingerprint = join.fingerprint_for(request, caller, request.as_player_id)
        pool = join.pool_of(request)
        partition, creator = ids.partition_of_key(pool), ids.account_of(key)
        joiner, chosen = join.joiner(request, caller, creator), pool

        async def find() -> Table | None:
            nonlocal chosen
            if fingerprint and (earlier := await self._store.find(partition, fingerprint.scope)):
                return earlier
            chosen, lobby = await self._lobby_for(pool, joiner, player_id if verified else "")
            return lobby

        def decide(table: Table | None, now: int) -> Outcome:
            if table:
                return join.join_game(table, request, caller, now, self._policy, creator)
            return join.open_quick_match(
                request, caller, self._entropy(), now, self._policy, creator, chosen
            )

        return await self._find_or_open(find, decide, creator)

    async def rematch(self, request: pb.RematchRequest, caller: Caller, key: str) -> Outcome:
        ended = await self._games.load(request.game_id)
        entrant = rematch.check_entrant(ended, request, caller, self._clock.now())
        if isinstance(caller, TokenHolder) and entrant.seat.verified:
            # Or a login that is at its limit could go on with its seats' tokens.
            key = ids.login_key(entrant.seat.player_id)
        creator = ids.account_of(key)

        def decide(table: Table | None, now: int) -> Outcome:
            if table:
                return rematch.join_rematch(table, entrant, now, self._policy)
            return rematch.open_rematch(ended, entrant, self._entropy(), now, self._policy, creator)

        load = partial(self._store.load, entrant.game_id)
        outcome = await self._find_or_open(load, decide, creator, keep=ended.game_id)
        await self._transactions.run(
            partial(self._store.load, ended.game_id),
            lambda old, now: rematch.announce(old, entrant, now, self._policy),
        )
        return outcome

    async def _find_or_open(
        self,
        find: Callable[[], Awaitable[Table | None]],
        decide: Callable[[Table | None, int], _Decision],
        creator: str,
        keep: str = "",
    ) -> _Decision:
        make_room = partial(self._capacity.make_room, creator, keep)
        async with self._capacity.lock(creator):
            try:
                return await self._transactions.run(find, decide, before_create=make_room)
            except Refusal as refusal:
                # The last room may have just gone to the very game that this call is after.
                if refusal.reason is not Reason.SERVER_FULL or not await find():
                    raise
            return await self._transactions.run(find, decide, before_create=make_room)

    async def _lobby_for(self, pool: str, joiner: str, player_id: str) -> tuple[str, Table | None]:
        """The pool to join, and its lobby. A quick match turns nobody away for others' joins."""
        chosen = pool
        while lobby := await self._store.find(ids.partition_of_key(pool), chosen):
            is_seated = player_id and lobby.seat_of(player_id)
            if is_seated or lobby.state != pb.GAME_STATE_LOBBY or seats.admits(lobby, joiner):
                break
            if chosen == pool and not seats.is_worn_out(lobby):
                chosen = join.side_pool(pool, joiner)
            else:
                await self._transactions.run(
                    partial(self._store.load, lobby.game_id),
                    lambda table, now: join.close_quick_match(table, now, self._policy),
                )
        return chosen, lobby

    def _entropy(self) -> Entropy:
        return Entropy.draw(self._random_bytes)
