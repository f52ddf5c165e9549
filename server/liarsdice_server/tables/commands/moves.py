"""What each call does to a table. Each checks its fields, then the game's state, then the rest."""

from liarsdice import v1 as pb
from liarsdice_server import rules
from liarsdice_server.refusal import Reason, Refusal
from liarsdice_server.tables import fields
from liarsdice_server.tables import seats as lobby
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.encoding.messages import bid_from
from liarsdice_server.tables.idempotency import Answer
from liarsdice_server.tables.preconditions import check_lobby, check_not_over, running_game
from liarsdice_server.tables.progress import advance, end
from liarsdice_server.tables.state import Seat, Table

_MOST_SHOWN = 10


def submit_bid(change: Change, seat: int, request: pb.SubmitBidRequest) -> None:
    bid = bid_from(request.bid)
    show = request.show_dice
    if show and (len(show) > _MOST_SHOWN or not all(1 <= face <= 6 for face in show)):
        raise fields.invalid("show_dice", f"must be at most {_MOST_SHOWN} faces, each from 1 to 6")
    game = _game_to_move_in(change, seat, request.turn_number)
    advance(change, rules.apply(game, seat, rules.Raise(bid, tuple(show)), change.dice))


def call_liar(change: Change, seat: int, request: pb.CallLiarRequest) -> None:
    game = _game_to_move_in(change, seat, request.turn_number)
    advance(change, rules.apply(game, seat, rules.Call.LIAR, change.dice))


def call_spot_on(change: Change, seat: int, request: pb.CallSpotOnRequest) -> None:
    game = _game_to_move_in(change, seat, request.turn_number)
    advance(change, rules.apply(game, seat, rules.Call.SPOT_ON, change.dice))


def leave_game(change: Change, seat: int, request: pb.LeaveGameRequest) -> None:
    _take_out(change, seat, pb.OUT_REASON_LEFT)


def reclaim_seat(change: Change, seat: int, request: pb.ReclaimSeatRequest) -> None:
    running_game(change.table, seat)
    _come_back(change, seat)


def start_game(change: Change, seat: int, request: pb.StartGameRequest) -> None:
    if change.table.state == pb.GAME_STATE_LOBBY:
        _check_in_charge(change, seat)
    fields.check_enum("fill_with", request.fill_with, pb.BotLevel.values())
    check_lobby(change.table)
    if request.fill_with:
        lobby.fill_with_bots(change, request.fill_with)
    else:
        lobby.start(change)


def remove_player(change: Change, seat: int, request: pb.RemovePlayerRequest) -> None:
    _check_in_charge(change, seat)
    target = _seat_named(change.table, request.seat)
    if not target.arrival and not target.held:
        raise fields.invalid("seat", f"{target.number} has nobody in it")
    _take_out(change, target.number, pb.OUT_REASON_REMOVED)
    change.set_seat(target.number, generation=0)


def rotate_seat_token(change: Change, seat: int, request: pb.RotateSeatTokenRequest) -> Answer:
    target = _seat_named(change.table, request.seat)
    if not target.generation:
        raise fields.invalid("seat", f"{target.number} has no token: no person sits there")
    generation = change.new_generation()
    change.set_seat(target.number, generation=generation)
    return target.number, generation


def abort_game(change: Change, seat: int, request: pb.AbortGameRequest) -> None:
    fields.check_length("reason", request.reason, fields.NOTE)
    check_not_over(change.table)
    end(change, pb.END_REASON_ABORTED, request.reason)


def _game_to_move_in(change: Change, seat: int, turn_number: int) -> rules.Game:
    # The state comes first, since the view of a lobby or an ended game has no number to give.
    game = running_game(change.table, seat)
    if turn_number < 1:
        raise fields.invalid("turn_number", "is required: give turn.number from your view")
    if turn_number != game.turn_number:
        raise Refusal(
            Reason.STALE_TURN,
            f"this is turn {game.turn_number}, not {turn_number}; look at the game again",
        )
    _come_back(change, seat)
    return game


def _come_back(change: Change, number: int) -> None:
    seat = change.table.seats[number - 1]
    if seat.timeouts:
        change.set_seat(number, timeouts=0)
        if seat.away:
            change.emit(away_changed=pb.AwayChanged(seat=number, away=False))


def _take_out(change: Change, seat: int, reason: pb.OutReason.ValueType) -> None:
    if change.table.state == pb.GAME_STATE_LOBBY:
        lobby.vacate(change, seat, reason)
    else:
        advance(change, rules.leave(running_game(change.table, seat), seat, change.dice), reason)


def _check_in_charge(change: Change, seat: int) -> None:
    if change.actor != pb.ACTOR_PLATFORM and seat != change.table.host_seat:
        raise Refusal(Reason.NOT_ALLOWED, "only a lobby's host or an API key may do this")


def _seat_named(table: Table, number: int) -> Seat:
    fields.check_range("seat", number, 1, len(table.seats))
    return table.seats[number - 1]
