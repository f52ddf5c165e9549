"""The next game for the same players.

The new game is committed before the old one announces it, so whoever learns its id can find it.
That id is derived from the old game's secret, so callers who race all reach the same game.
"""

from hashlib import blake2b

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.tables import fields, ids, seats
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.commands.create import Entropy, Setup, new_table
from liarsdice_server.tables.commands.dispatch import Outcome, actor_of
from liarsdice_server.tables.commands.join import grant_seat, repeat_answer
from liarsdice_server.tables.idempotency import Fingerprint, caller_scope, request_scope
from liarsdice_server.tables.permissions import (
    Caller,
    Platform,
    Role,
    TokenHolder,
    check_role,
    viewer_seat,
)
from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.preconditions import check_lobby
from liarsdice_server.tables.state import Seat, Table


class Entrant(Frozen, frozen=True):
    """A player of the old game who may have a rematch."""

    seat: Seat  # in the old game
    caller: Caller
    fingerprint: Fingerprint | None
    game_id: str  # of the new game


def check_entrant(ended: Table, request: pb.RematchRequest, caller: Caller, now: int) -> Entrant:
    as_player_id, request_id = request.as_player_id, request.request_id
    number = viewer_seat(ended, caller, as_player_id, now)
    check_role(caller, number, Role.PLAYER)
    if ended.platform_game and not isinstance(caller, Platform):
        raise Refusal(
            Cause.REMATCH_BY_PLATFORM, "the platform created this game; ask it for a rematch"
        )
    seat = ended.seats[number - 1]
    if not seat.generation:
        raise Refusal(Cause.PLAYER_REMOVED, "that player was removed from this game")
    fingerprint = None
    if request_id:
        # Refuses an id that was used for a move.
        Fingerprint(caller_scope(ended, caller, as_player_id), request).recorded_answer(ended)
        fields.check_name("request_id", request_id)
        scope = request_scope(caller, as_player_id, request_id, indexed=False)
        fingerprint = Fingerprint(scope, request)
    if not ended.ending:
        raise Refusal(Cause.GAME_NOT_OVER, "ask for a rematch once this game has ended")
    derived = blake2b(b"rematch", key=ended.secret).digest()
    game_id = ids.new_game_id(ids.partition_of_game(ended.game_id), derived)
    return Entrant(seat, caller, fingerprint, game_id)


def open_rematch(
    ended: Table, entrant: Entrant, entropy: Entropy, now: int, policy: Policy, creator: str = ""
) -> Outcome:
    if ended.rematch_id:
        raise Refusal(Cause.REMATCH_DELETED, "the rematch has been deleted; create a new game")
    setup = Setup(
        game_id=entrant.game_id,
        rules=ended.rules,
        timing=ended.timing,
        seats=tuple(map(_carried_over, ended.seats)),
        labels=ended.labels,
        creator=creator,
        platform_game=ended.platform_game,
        previous_game_id=ended.game_id,
    )
    return _take_seat(new_table(setup, entrant.caller, entropy, now, policy), entrant)


def join_rematch(table: Table, entrant: Entrant, now: int, policy: Policy) -> Outcome:
    old = entrant.seat
    by_token = isinstance(entrant.caller, TokenHolder)
    if entrant.fingerprint and (answer := entrant.fingerprint.recorded_answer(table)):
        return repeat_answer(table, answer, "" if by_token else old.player_id)
    seat = table.seats[old.number - 1]
    if by_token and seat.returning:
        # The old game's token must not undo a token rotation in the new one.
        return repeat_answer(table, (seat.number, seat.arrival), "")
    return _take_seat(Change(table, actor_of(entrant.caller), now, policy), entrant)


def announce(ended: Table | None, entrant: Entrant, now: int, policy: Policy) -> Commit | None:
    """None if the old game is gone, or already names its rematch."""
    if ended is None or ended.rematch_id:
        return None
    change = Change(ended, actor_of(entrant.caller), now, policy)
    change.set(rematch_id=entrant.game_id)
    change.emit(rematch_opened=pb.RematchOpened(game_id=entrant.game_id, seat=entrant.seat.number))
    return change.finish()


def _take_seat(change: Change, entrant: Entrant) -> Outcome:
    table, old = change.table, entrant.seat
    by_identity = not isinstance(entrant.caller, TokenHolder)
    if by_identity and (number := table.seat_of(old.player_id)):
        return grant_seat(change, number, entrant.fingerprint)
    check_lobby(table)
    if not table.seats[old.number - 1].held:
        raise Refusal(
            Cause.SEAT_NO_LONGER_HELD, "your seat is no longer held; ask for the invite code"
        )
    seats.sit(change, old.number, replace(_occupant(old), returning=True))
    return grant_seat(change, old.number, entrant.fingerprint)


def _carried_over(seat: Seat) -> Seat:
    if seat.dropped:
        return seat
    if not seat.arrival or seat.out_reason == pb.OUT_REASON_REMOVED:
        return Seat(seat.number)
    if seat.bot_level:
        return seats.seated(seat.number, _occupant(seat), generation=seat.number)
    return Seat(seat.number, seat.player_id, seat.verified, seat.display_name, held=True)


def _occupant(seat: Seat) -> seats.Occupant:
    return seats.Occupant(seat.player_id, seat.verified, seat.display_name, seat.bot_level)
