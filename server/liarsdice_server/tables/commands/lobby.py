"""What a lobby's host may do. An API key may do the same, in any game."""

from liarsdice import v1 as pb
from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.tables import expulsions, fields, seats
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.commands.dispatch import action
from liarsdice_server.tables.permissions import Role
from liarsdice_server.tables.preconditions import check_lobby, named_seat


@action(Role.PLAYER_OR_PLATFORM)
def start_game(change: Change, seat: int, request: pb.StartGameRequest) -> None:
    if change.table.state == pb.GAME_STATE_LOBBY:
        _check_host(change, seat)
    fields.check_enum("fill_with", request.fill_with, pb.BotLevel.values())
    check_lobby(change.table)
    if request.fill_with:
        seats.fill_with_bots(change, request.fill_with)
    else:
        seats.start(change)


@action(Role.PLAYER_OR_PLATFORM)
def remove_player(change: Change, seat: int, request: pb.RemovePlayerRequest) -> None:
    _check_host(change, seat)
    target = named_seat(change.table, request.seat)
    if not target.arrival and not target.held:
        raise fields.invalid(
            Cause.SEAT_EMPTY, "seat", f"{target.number} is empty", seat=target.number
        )
    removes_self = change.actor == pb.ACTOR_PLAYER and target.number == seat
    if target.generation and not removes_self:
        change.set(expulsions=expulsions.with_expulsion(change.table, target, removed=True))
    seats.remove(change, target.number, pb.OUT_REASON_REMOVED)
    change.set_seat(target.number, generation=0)


def _check_host(change: Change, seat: int) -> None:
    if change.actor != pb.ACTOR_PLATFORM and seat != change.table.host_seat:
        raise Refusal(Cause.HOST_ONLY, "only a lobby's host or an API key may do this")
