"""The next game for the same table.

The new game is committed first and the old one told after, so whoever hears of it can find it.
Its id derives from the old game's secret, so callers who race all arrive at the same one.
"""

from hashlib import blake2b

from msgspec.structs import replace

from liarsdice import v1 as pb
from liarsdice_server.frozen import Frozen
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.tables import fields, ids
from liarsdice_server.tables import seats as lobby
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.commands.create import Entropy, Plan, new_table
from liarsdice_server.tables.commands.dispatch import Outcome, actor_of
from liarsdice_server.tables.commands.join import admit, admitted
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


class Wish(Frozen, frozen=True):
    """A player's request for a rematch, once it has passed the old game's checks."""

    seat: Seat
    caller: Caller
    fingerprint: Fingerprint | None
    game_id: str  # of the new game


def wish_for(ended: Table, request: pb.RematchRequest, caller: Caller, now: int) -> Wish:
    as_player_id, request_id = request.as_player_id, request.request_id
    number = viewer_seat(ended, caller, as_player_id, now)
    check_role(caller, number, Role.PLAYER)
    if ended.platform_game and not isinstance(caller, Platform):
        raise Refusal(Reason.NOT_ALLOWED, "the platform created this game; ask it for a rematch")
    seat = ended.seats[number - 1]
    if not seat.generation:
        raise Refusal(Reason.NOT_ALLOWED, "that player was removed from this game")
    fingerprint = None
    if request_id:
        # Refuses an id that was spent on a move.
        Fingerprint(caller_scope(ended, caller, as_player_id), request_id, request).recorded_answer(
            ended
        )
        fields.check_name("request_id", request_id)
        fingerprint = Fingerprint(
            request_scope(caller, as_player_id, request_id, findable=False), request_id, request
        )
    if not ended.ending:
        raise Refusal(Reason.GAME_NOT_OVER, "ask for a rematch once this game has ended")
    derived = blake2b(b"rematch", key=ended.secret).digest()
    return Wish(
        seat, caller, fingerprint, ids.new_game_id(ids.partition_of_game(ended.game_id), derived)
    )


def open_rematch(ended: Table, wish: Wish, entropy: Entropy, now: int, policy: Policy) -> Outcome:
    if ended.rematch_id:
        raise Refusal(Reason.GAME_NOT_FOUND, "the rematch has been cleared away; create a new game")
    plan = Plan(
        game_id=wish.game_id,
        rules=ended.rules,
        timing=ended.timing,
        seats=tuple(map(_kept, ended.seats)),
        labels=pb.GameView.FromString(ended.heading).labels,
        platform_game=ended.platform_game,
        previous_game_id=ended.game_id,
    )
    return _take_seat(new_table(plan, wish.caller, entropy, now, policy), wish)


def join_rematch(table: Table, wish: Wish, now: int, policy: Policy) -> Outcome:
    old = wish.seat
    by_token = isinstance(wish.caller, TokenHolder)
    if wish.fingerprint and (answer := wish.fingerprint.recorded_answer(table)):
        return admitted(table, (), answer, "" if by_token else old.player_id)
    seat = table.seats[old.number - 1]
    if by_token and seat.returning:
        # The old game's token must not undo a rotation in the new one.
        return admitted(table, (), (seat.number, seat.arrival), "")
    return _take_seat(Change(table, actor_of(wish.caller), now, policy), wish)


def announce(ended: Table, wish: Wish, now: int, policy: Policy) -> Commit:
    change = Change(ended, actor_of(wish.caller), now, policy)
    change.set(rematch_id=wish.game_id)
    change.emit(rematch_opened=pb.RematchOpened(game_id=wish.game_id, seat=wish.seat.number))
    return change.finish()


def _take_seat(change: Change, wish: Wish) -> Outcome:
    table, old = change.table, wish.seat
    by_identity = not isinstance(wish.caller, TokenHolder)
    if by_identity and (number := table.seat_of(old.player_id)):
        return admit(change, number, wish.fingerprint)
    check_lobby(table)
    if not table.seats[old.number - 1].held:
        raise Refusal(
            Reason.GAME_ALREADY_STARTED, "your seat is no longer held; ask for the invite code"
        )
    lobby.sit(change, old.number, replace(_occupant(old), returning=True))
    return admit(change, old.number, wish.fingerprint)


def _kept(seat: Seat) -> Seat:
    if seat.dropped:
        return seat
    if not seat.arrival or seat.out_reason == pb.OUT_REASON_REMOVED:
        return Seat(seat.number)
    if seat.bot_level:
        return lobby.seated(seat.number, _occupant(seat), generation=seat.number)
    return Seat(seat.number, seat.player_id, seat.verified, seat.display_name, held=True)


def _occupant(seat: Seat) -> lobby.Occupant:
    return lobby.Occupant(seat.player_id, seat.verified, seat.display_name, seat.bot_level)
