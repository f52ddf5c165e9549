"""Decides a call on an existing game: the credential, then a retry, then the action itself."""

from collections.abc import Callable
from typing import Generic, TypeVar

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.tables import fields
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.commands import moves as actions
from liarsdice_server.tables.idempotency import Answer, Fingerprint, caller_scope
from liarsdice_server.tables.permissions import Caller, Platform, Role, check_role, viewer_seat
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table

Request = TypeVar(
    "Request",
    bound=pb.SubmitBidRequest
    | pb.CallLiarRequest
    | pb.CallSpotOnRequest
    | pb.LeaveGameRequest
    | pb.ReclaimSeatRequest
    | pb.StartGameRequest
    | pb.RemovePlayerRequest
    | pb.RotateSeatTokenRequest
    | pb.AbortGameRequest,
)


class Action(Frozen, Generic[Request], frozen=True):
    role: Role
    # With no answer of its own, an action is answered by the revisions that it made.
    apply: Callable[[Change, int, Request], Answer | None]


SUBMIT_BID = Action(Role.PLAYER, actions.submit_bid)
CALL_LIAR = Action(Role.PLAYER, actions.call_liar)
CALL_SPOT_ON = Action(Role.PLAYER, actions.call_spot_on)
LEAVE_GAME = Action(Role.PLAYER, actions.leave_game)
RECLAIM_SEAT = Action(Role.PLAYER, actions.reclaim_seat)
START_GAME = Action(Role.PLAYER_OR_PLATFORM, actions.start_game)
REMOVE_PLAYER = Action(Role.PLAYER_OR_PLATFORM, actions.remove_player)
ROTATE_SEAT_TOKEN = Action(Role.PLATFORM, actions.rotate_seat_token)
ABORT_GAME = Action(Role.PLATFORM, actions.abort_game)


class Outcome(Frozen, frozen=True):
    table: Table  # the very one that was given, when there is nothing to commit
    events: tuple[bytes, ...]
    seat: int  # whose view to answer with
    answer: Answer


def actor_of(caller: Caller) -> int:
    return pb.ACTOR_PLATFORM if isinstance(caller, Platform) else pb.ACTOR_PLAYER


def decide(
    table: Table,
    action: Action[Request],
    request: Request,
    caller: Caller,
    now: int,
    policy: Policy,
) -> Outcome:
    as_player_id, request_id = request.as_player_id, request.request_id
    try:
        seat = viewer_seat(table, caller, as_player_id, now)
    except Refusal as refusal:
        # A player who left a lobby has no seat, yet their login is as good as it was.
        if refusal.reason is Reason.NOT_ALLOWED and request_id:
            fingerprint = Fingerprint(
                caller_scope(table, caller, as_player_id), request_id, request
            )
            if answer := fingerprint.recorded_answer(table):
                return Outcome(table, (), 0, answer)
        raise
    check_role(caller, seat, action.role)
    if request_id:
        fingerprint = Fingerprint(caller_scope(table, caller, as_player_id), request_id, request)
        if answer := fingerprint.recorded_answer(table):
            return Outcome(table, (), seat, answer)
        fields.check_name("request_id", request_id)

    change = Change(table, actor_of(caller), now, policy)
    answer = action.apply(change, seat, request) or (table.revision + 1, change.revision)
    if change.table is table:
        # Committing nothing would still make others' moves conflict, as often as anyone liked.
        return Outcome(table, (), seat, answer)
    if request_id:
        change.set(idempotency=fingerprint.recorded(table, answer))
    commit = change.finish()
    still_seated = seat and commit.table.seats[seat - 1].arrival
    return Outcome(commit.table, commit.events, seat if still_seated else 0, answer)
