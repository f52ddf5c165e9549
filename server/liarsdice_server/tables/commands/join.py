"""Taking a seat in a lobby, by invite code or by quick match."""

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.rules import MAX_PLAYERS, MIN_PLAYERS
from liarsdice_server.tables import fields, idempotency, ids, seats
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.commands.create import Entropy, Setup, new_table
from liarsdice_server.tables.commands.dispatch import Outcome, actor_of
from liarsdice_server.tables.encoding.messages import DEFAULT_TIMING, rules_from, rules_message
from liarsdice_server.tables.idempotency import Answer, Fingerprint, request_scope
from liarsdice_server.tables.permissions import (
    Caller,
    Guest,
    Platform,
    TokenHolder,
    identity,
    viewer_seat,
)
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.preconditions import check_lobby
from liarsdice_server.tables.progress import end
from liarsdice_server.tables.state import Seat, Table

DEFAULT_SEAT_COUNT = 4

JoinRequest = pb.JoinGameRequest | pb.QuickMatchRequest


def fingerprint_for(
    request: JoinRequest | pb.CreateGameRequest, caller: Caller, as_player_id: str = ""
) -> Fingerprint | None:
    request_id = request.request_id
    if not request_id:
        return None
    fields.check_name("request_id", request_id)
    if isinstance(caller, Guest):
        fields.check_guest_request_id(request_id)
    indexed = not isinstance(request, pb.JoinGameRequest)
    return Fingerprint(request_scope(caller, as_player_id, request_id, indexed=indexed), request)


def join_game(
    table: Table, request: JoinRequest, caller: Caller, now: int, policy: Policy, account: str = ""
) -> Outcome:
    return _join(Change(table, actor_of(caller), now, policy), request, caller, account)


def joiner(request: JoinRequest, caller: Caller, account: str) -> str:
    """The account that a join counts against. Players whom the platform relays have their own."""
    if isinstance(caller, Platform) and request.as_player_id:
        return ids.account_of(ids.login_key(request.as_player_id))
    return account


def pool_of(request: pb.QuickMatchRequest) -> str:
    """The unique key of the lobby for this pool, these rules and this seat count."""
    fields.check_name("pool", request.pool)
    rules = rules_message(rules_from(request.rules)).SerializeToString().hex()
    return f"pool:{ids.digest(request.pool, rules, str(_seat_count(request)))}"


def side_pool(pool: str, account: str) -> str:
    """For an account that the pool's lobby no longer admits. It is in the same partition."""
    return f"side:{account}:{pool}"


def close_quick_match(table: Table | None, now: int, policy: Policy) -> Commit | None:
    """Does now what `fill_at` would, to make way for a new lobby. None if there is no need."""
    if table is None or table.state != pb.GAME_STATE_LOBBY:
        return None
    change = Change(table, pb.ACTOR_SERVER, now, policy)
    if any(seat.is_person for seat in table.seats):
        seats.fill_with_bots(change, pb.BOT_LEVEL_MEDIUM)
    else:
        end(change, pb.END_REASON_IDLE)
    return change.finish()


def open_quick_match(
    request: pb.QuickMatchRequest,
    caller: Caller,
    entropy: Entropy,
    now: int,
    policy: Policy,
    creator: str = "",
    pool: str = "",
) -> Outcome:
    pool = pool or pool_of(request)
    setup = Setup(
        game_id=ids.new_game_id(ids.partition_of_key(pool), entropy.game_id),
        rules=rules_from(request.rules),
        timing=replace(DEFAULT_TIMING, turn_limit=policy.quick_match_turn_limit),
        seats=tuple(map(Seat, range(1, _seat_count(request) + 1))),
        labels={},
        creator=creator,
        pool=pool,
    )
    return _join(new_table(setup, caller, entropy, now, policy), request, caller, creator)


def repeat_answer(table: Table, answer: Answer, player_id: str) -> Outcome:
    """Shows a cup only to a caller who may still see it. `player_id` is verified, or empty."""
    number, generation = answer
    valid = table.seats[number - 1].generation == generation
    seat = number if valid else table.seat_of(player_id) if player_id else 0
    return Outcome(table, (), seat, answer)


def grant_seat(change: Change, number: int, fingerprint: Fingerprint | None) -> Outcome:
    """Answers with the seat's current token, and commits only if there is something to store."""
    table = change.table
    answer = number, table.seats[number - 1].generation
    if not answer[1]:
        raise Refusal(Cause.YOU_WERE_REMOVED, "you were removed from this game")
    is_crowded = len(table.idempotency) >= idempotency.MAX_SCOPES
    if is_crowded and not change.is_empty:
        change.set(idempotency=idempotency.without_departed(table))
    if fingerprint and not (is_crowded and change.is_empty):
        change.set(idempotency=fingerprint.record(change.table, answer))
    if change.is_empty:
        return Outcome(table, (), number, answer)
    commit = change.finish()
    return Outcome(commit.table, commit.events, number, answer)


def _join(change: Change, request: JoinRequest, caller: Caller, account: str) -> Outcome:
    table = change.table
    if isinstance(caller, TokenHolder):
        number = viewer_seat(table, caller, request.as_player_id, change.now)
        if not number:
            raise Refusal(
                Cause.SPECTATOR_CANNOT_JOIN, "a spectator token cannot join; call without it"
            )
        return grant_seat(change, number, None)
    player_id, verified = identity(caller, request.as_player_id, "as_player_id", change.now)
    fingerprint = fingerprint_for(request, caller, request.as_player_id)
    if fingerprint and (answer := fingerprint.recorded_answer(table)):
        return repeat_answer(table, answer, player_id if verified else "")
    fields.check_name("display_name", request.display_name)
    number = table.seat_of(player_id) if verified else 0
    if not number:
        check_lobby(table)
        seat = _seat_for(table, player_id, verified)
        number = seat.number
        if not seat.held:
            seats.count_join(change, joiner(request, caller, account))
        occupant = seats.Occupant(player_id, verified, request.display_name, returning=seat.held)
        seats.sit(change, number, occupant)
    return grant_seat(change, number, fingerprint)


def _seat_for(table: Table, player_id: str, verified: bool) -> Seat:
    for seat in table.seats:
        if player_id and seat.player_id == player_id:
            if verified and seat.verified:
                return seat  # held for this player
            raise fields.invalid(
                Cause.PLAYER_ID_TAKEN, "as_player_id", "is used by another seat of this game"
            )
    for seat in table.seats:
        if seat.open and not seat.held:
            return seat
    raise Refusal(Cause.SEATS_HELD, "the open seats are held for a rematch; ask the host for one")


def _seat_count(request: pb.QuickMatchRequest) -> int:
    count = request.seat_count or DEFAULT_SEAT_COUNT
    fields.check_range("seat_count", count, MIN_PLAYERS, MAX_PLAYERS)
    return count
