"""Taking a seat at a lobby, by invite or by quick match."""

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.rules import MAX_PLAYERS, MIN_PLAYERS
from liarsdice_server.tables import fields, ids
from liarsdice_server.tables import seats as lobby
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.commands.create import Entropy, Plan, new_table
from liarsdice_server.tables.commands.dispatch import Outcome, actor_of
from liarsdice_server.tables.encoding.messages import DEFAULT_TIMING, rules_from, rules_message
from liarsdice_server.tables.idempotency import Answer, Fingerprint, request_scope
from liarsdice_server.tables.permissions import Caller, Guest, TokenHolder, identity, viewer_seat
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.preconditions import check_lobby
from liarsdice_server.tables.state import Seat, Table

DEFAULT_SEAT_COUNT = 4
# Past this, a player who asks for the seat they have is answered without a receipt.
_MAX_SCOPES = 200

Joining = pb.JoinGameRequest | pb.QuickMatchRequest


def fingerprint_for(
    request: Joining | pb.CreateGameRequest, caller: Caller, as_player_id: str = ""
) -> Fingerprint | None:
    request_id = request.request_id
    if not request_id:
        return None
    fields.check_name("request_id", request_id)
    if isinstance(caller, Guest):
        fields.check_guest_request_id(request_id)
    findable = not isinstance(request, pb.JoinGameRequest)
    return Fingerprint(
        request_scope(caller, as_player_id, request_id, findable=findable), request_id, request
    )


def join(table: Table, request: Joining, caller: Caller, now: int, policy: Policy) -> Outcome:
    return _join(Change(table, actor_of(caller), now, policy), request, caller)


def pool_of(request: pb.QuickMatchRequest) -> str:
    """The key that all share who may sit at one table."""
    fields.check_name("pool", request.pool)
    rules = rules_message(rules_from(request.rules)).SerializeToString().hex()
    return f"pool:{ids.digest(request.pool, rules, str(_seat_count(request)))}"


def open_quick_match(
    request: pb.QuickMatchRequest, caller: Caller, entropy: Entropy, now: int, policy: Policy
) -> Outcome:
    pool = pool_of(request)
    plan = Plan(
        game_id=ids.new_game_id(ids.partition_of_key(pool), entropy.game_id),
        rules=rules_from(request.rules),
        timing=replace(DEFAULT_TIMING, turn_limit=policy.quick_match_turn_limit),
        seats=tuple(map(Seat, range(1, _seat_count(request) + 1))),
        labels={},
        pool=pool,
    )
    return _join(new_table(plan, caller, entropy, now, policy), request, caller)


def admitted(table: Table, events: tuple[bytes, ...], answer: Answer, player_id: str) -> Outcome:
    """An old answer shows a cup only to one who may still see it: `player_id` is verified or ""."""
    number, generation = answer
    live = table.seats[number - 1].generation == generation
    seat = number if live else table.seat_of(player_id) if player_id else 0
    return Outcome(table, events, seat, answer)


def admit(change: Change, number: int, fingerprint: Fingerprint | None) -> Outcome:
    """Answers with the seat's live token, and commits only if there is something new to keep."""
    table = change.table
    answer = number, table.seats[number - 1].generation
    if not answer[1]:
        raise Refusal(Reason.NOT_ALLOWED, "you were removed from this game")
    if fingerprint and (change.events or len(table.idempotency) < _MAX_SCOPES):
        change.set(idempotency=fingerprint.recorded(table, answer))
    elif not change.events:
        return Outcome(table, (), number, answer)
    commit = change.finish()
    return Outcome(commit.table, commit.events, number, answer)


def _join(change: Change, request: Joining, caller: Caller) -> Outcome:
    table = change.table
    if isinstance(caller, TokenHolder):
        number = viewer_seat(table, caller, request.as_player_id, change.now)
        if not number:
            raise Refusal(Reason.NOT_ALLOWED, "a spectator's token takes no seat; call without it")
        return admit(change, number, None)
    player_id, verified = identity(caller, request.as_player_id, "as_player_id", change.now)
    fingerprint = fingerprint_for(request, caller, request.as_player_id)
    if fingerprint and (answer := fingerprint.recorded_answer(table)):
        return admitted(table, (), answer, player_id if verified else "")
    fields.check_name("display_name", request.display_name)
    number = table.seat_of(player_id) if verified else 0
    if not number:
        check_lobby(table)
        seat = _seat_for(table, player_id, verified)
        number = seat.number
        occupant = lobby.Occupant(player_id, verified, request.display_name, returning=seat.held)
        lobby.sit(change, number, occupant)
    return admit(change, number, fingerprint)


def _seat_for(table: Table, player_id: str, verified: bool) -> Seat:
    for seat in table.seats:
        if player_id and seat.player_id == player_id:
            if verified and seat.verified:
                return seat  # held for this player
            raise fields.invalid("as_player_id", "is taken by another seat of this game")
    for seat in table.seats:
        if seat.open and not seat.held:
            return seat
    raise Refusal(
        Reason.GAME_ALREADY_STARTED, "the open seats are held for a rematch; ask the host for one"
    )


def _seat_count(request: pb.QuickMatchRequest) -> int:
    count = request.seat_count or DEFAULT_SEAT_COUNT
    fields.check_range("seat_count", count, MIN_PLAYERS, MAX_PLAYERS)
    return count
