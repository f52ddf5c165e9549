"""The numbered guarantees of docs/frontend.md hold for calls and timeouts in any order."""

import asyncio
import functools
from contextlib import AsyncExitStack
from dataclasses import replace

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from liarsdice import v1 as pb
from liarsdice_server.rules import seeded_dice
from liarsdice_server.store.factory import make_store
from tests.support.games import KEY, count, create, legal_moves, new_id
from tests.support.server import running_server
from tests.support.transports import MOVES, Multiplexed, Refused, Unary, call, refused

RULES = [
    pb.Rules(variant=pb.VARIANT_PERUDO, starting_dice=2, spot_on=pb.SPOT_ON_ANY_PLAYER),
    pb.Rules(starting_dice=2, sum_endgame=True),
    pb.Rules(variant=pb.VARIANT_BUILD_UP, starting_dice=4),
    pb.Rules(variant=pb.VARIANT_CALL_MY_BLUFF, starting_dice=3),
    pb.Rules(variant=pb.VARIANT_COMMON_HAND, lives=2),
]
picks = st.integers(0, 999)
seats = st.integers(1, 4)


def synchronous(step):
    @functools.wraps(step)
    def run(self, **arguments):
        self.runner.run(step(self, **arguments))

    return run


def public(view):
    copy = pb.GameView()
    copy.CopyFrom(view)
    copy.ClearField("you")
    return copy


class Table(RuleBasedStateMachine):
    def __init__(self, location, random_bytes):
        super().__init__()
        self.random_bytes = random_bytes
        self.location = location and replace(location, prefix=f"{location.prefix}-{new_id()}")
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.revoked_tokens, self.accepted, self.watches, self.log = [], [], [], []
        self.cups = {}

    @initialize(rules=st.sampled_from(RULES), named=st.integers(1, 4), forfeits=st.booleans())
    @synchronous
    async def create_a_game(self, rules, named, forfeits):
        self.server = await self.stack.enter_async_context(
            running_server(
                store=make_store(self.location),
                random_bytes=self.random_bytes,
                api_keys=(KEY,),
                allow_guests=True,
            )
        )
        self.transports = [Unary(self.server), Multiplexed(self.server)]
        self.stack.push_async_callback(self.transports[1].close)
        timing = {"turn_limit": {"seconds": 30}, "on_timeout": 2 if forfeits else 1}
        self.game = await create(
            self.server, named, open_seats=4 - named, rules=rules, timing=timing
        )

    def teardown(self):
        # valkey-glide stays bound to a loop until that loop is closed.
        with self.runner:
            self.runner.run(self.stack.aclose())

    async def attempt(self, request, credential, transport=0):
        """The reason for a refusal, which must have changed nothing (guarantee 3), or ""."""
        if "request_id" in request.DESCRIPTOR.fields_by_name:
            request.request_id = new_id()
        before = await self.server.store.load(self.game.id)
        try:
            answer = await self.send(request, credential, transport)
        except Refused as refusal:
            assert refusal.reason not in (None, "INTERNAL")
            assert await self.server.store.load(self.game.id) == before
            return refusal.reason
        # A request that had nothing to do leaves no idempotency record.
        if await self.server.store.load(self.game.id) != before:
            self.accepted.append((request, credential, answer))
        return ""

    async def send(self, request, credential, transport):
        """What a retry must repeat: a move's revision, or a token."""
        if type(request) in MOVES:
            return await self.transports[transport].move(request, credential)
        response = await call(self.server, request, credential)
        if isinstance(response, pb.JoinGameResponse) and response.view.you.seat:
            self.game.tokens[response.view.you.seat] = response.token
        return getattr(response, "token", None)

    def person(self, pick):
        people = [seat for seat in sorted(self.game.tokens) if seat] or [0]
        return people[pick % len(people)]

    def revoke_token(self, seat):
        if token := self.game.tokens.pop(seat, None):
            self.revoked_tokens.append(token)

    @rule()
    @synchronous
    async def join(self):
        await self.attempt(pb.JoinGameRequest(invite_code=self.game.invite_code), None)

    @rule(fill_with=st.integers(0, 3))
    @synchronous
    async def start(self, fill_with):
        await self.attempt(pb.StartGameRequest(game_id=self.game.id, fill_with=fill_with), KEY)

    @rule(choices=st.lists(picks, min_size=1, max_size=4), transport=st.integers(0, 1))
    @synchronous
    async def make_legal_moves(self, choices, transport):
        for pick in choices:
            on_turn = (await self.game.view(0)).turn.seat
            seat = on_turn if on_turn in self.game.tokens else self.person(pick)
            if moves := legal_moves(await self.game.view(seat)):
                move = moves[-1] if pick % 3 == 0 else moves[pick % len(moves)]
                assert not await self.attempt(move, self.game.tokens[seat], transport)

    @rule(pick=picks, quantity=st.integers(1, 9), face=st.integers(1, 6), behind=st.integers(0, 1))
    @synchronous
    async def make_any_move(self, pick, quantity, face, behind):
        seat = self.person(pick)
        view = await self.game.view(seat)
        at = {"game_id": view.game_id, "turn_number": view.turn.number - behind}
        move = [
            pb.SubmitBidRequest(bid=count(quantity, face), **at),
            pb.CallLiarRequest(**at),
            pb.CallSpotOnRequest(**at),
        ][pick // 7 % 3]
        offered = move in legal_moves(view)
        # Guarantees 2 and 5.
        assert (not await self.attempt(move, self.game.tokens[seat], pick % 2)) == offered

    @rule(pick=picks)
    @synchronous
    async def retry(self, pick):
        if not self.accepted:
            return
        request, credential, answer = self.accepted[-1 - pick % min(len(self.accepted), 16)]
        before = await self.server.store.load(self.game.id)
        if credential in self.revoked_tokens:
            with refused("BAD_CREDENTIAL"):
                await self.send(request, credential, pick % 2)
        else:  # guarantee 4
            assert await self.send(request, credential, pick % 2) == answer
        assert await self.server.store.load(self.game.id) == before

    @rule(seat=seats, removed=st.booleans())
    @synchronous
    async def leave_or_remove(self, seat, removed):
        in_lobby = (await self.game.view(0)).state == pb.GAME_STATE_LOBBY
        if removed:
            refusal = await self.attempt(
                pb.RemovePlayerRequest(game_id=self.game.id, seat=seat), KEY
            )
        else:
            leaving = pb.LeaveGameRequest(game_id=self.game.id)
            refusal = await self.attempt(leaving, self.game.tokens.get(seat))
        if not refusal and (removed or in_lobby):
            self.revoke_token(seat)

    @rule(seat=seats)
    @synchronous
    async def rotate(self, seat):
        if not await self.attempt(pb.RotateSeatTokenRequest(game_id=self.game.id, seat=seat), KEY):
            self.revoke_token(seat)
            self.game.tokens[seat] = self.accepted[-1][2]

    @rule(pick=picks)
    @synchronous
    async def reclaim(self, pick):
        token = self.game.tokens[self.person(pick)]
        await self.attempt(pb.ReclaimSeatRequest(game_id=self.game.id), token)

    @rule(seconds=st.sampled_from([1, 4, 33, 70]), frozen=st.booleans())
    @synchronous
    async def let_time_pass(self, seconds, frozen):
        await (self.server.jump if frozen else self.server.advance)(seconds)

    @rule(pick=picks)
    @synchronous
    async def watch(self, pick):
        seat, after = self.person(pick), pick % (len(self.log) + 1)
        request = pb.WatchGameRequest(game_id=self.game.id, after_revision=after, stay_open=True)
        watch = await self.transports[pick % 2].watch(request, self.game.tokens[seat])
        events, view = await watch.until(len(self.log))
        assert (events, view) == (self.log[after:], await self.game.view(seat))
        self.watches.append((watch, self.game.tokens[seat]))
        if len(self.watches) > 3:
            await self.watches.pop(0)[0].stop()

    @invariant()
    @synchronous
    async def everyone_agrees(self):
        known, log = len(self.log), await self.game.events()
        assert log[:known] == self.log
        assert [event.revision for event in log] == list(range(1, len(log) + 1))
        self.log = log
        spectators = await self.game.view(0)
        assert spectators.revision == len(log)
        assert not spectators.HasField("you")

        # Guarantee 1: a view is the public view plus the cup that was dealt to the viewer.
        dice = seeded_dice((await self.server.store.load(self.game.id)).dice_seed)
        for seat in self.game.tokens.keys() - {0}:
            view = await self.game.view(seat)
            assert (public(view), view.you.seat) == (spectators, seat)
            assert view.you.dice == sorted(dice(view.round.number, seat, 0, len(view.you.dice)))

        for watch, token in list(self.watches):  # guarantee 6
            if token in self.revoked_tokens:
                self.watches.remove((watch, token))
                with refused("BAD_CREDENTIAL"):
                    await watch.until(len(log) + 1)
            elif len(log) > known:
                events, view = await watch.until(len(log))
                assert (events, public(view)) == (log[known:], spectators)


def test_the_guarantees_hold(each_store, random_bytes):
    # The dice differ from one example to the next, so a failure cannot be shrunk.
    quick = settings(
        max_examples=12 if each_store else 30, stateful_step_count=30, phases=[Phase.generate]
    )
    run_state_machine_as_test(lambda: Table(each_store, random_bytes), settings=quick)
