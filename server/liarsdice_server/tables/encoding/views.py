"""Views, built field by field from what may be shown.

`your_part` is the only code outside the rules that reads the dice in a cup.
"""

from collections.abc import Mapping

from liarsdice import v1 as pb
from liarsdice_server.rules import commitment, legal_moves
from liarsdice_server.tables.encoding import fragments
from liarsdice_server.tables.encoding.messages import rules_message, timestamp, timing_message
from liarsdice_server.tables.encoding.wire import VARINT, nest, nest_each, tag
from liarsdice_server.tables.state import Table

_REVISION, _ROUND, _TURN, _YOU = (tag(pb.GameView, n) for n in ("revision", "round", "turn", "you"))
_SEATS = tag(pb.GameView, "seats")
_SEAT, _DICE = (tag(pb.You, name) for name in ("seat", "dice"))


def public_view(table: Table) -> bytes:
    """An encoded GameView."""
    steady = table.heading, table.stage, table.standings, table.last_reveal
    view = b"".join((*steady, _REVISION, VARINT[table.revision]))
    game = table.game
    if game is None or table.ending:
        return view
    turn = fragments.turn(game.turn_number, game.turn_seat, table.deadline_for(game.turn_seat))
    return view + nest(_ROUND, fragments.round_of(game.round)) + nest(_TURN, turn)


def your_part(table: Table, seat: int) -> bytes:
    """What to append to the public view for one seat."""
    if not seat:
        return b""
    game = table.game
    if game is None or table.ending:
        you = pb.You(
            seat=seat,
            legal=pb.LegalMoves(can_start=seat == table.host_seat),
            invite_code="" if table.ending else table.invite_code,
        )
        return nest(_YOU, you.SerializeToString())
    cup = bytes(game.player(seat).cup)
    legal = fragments.legal_field(legal_moves(game, seat))
    dice = _DICE + VARINT[len(cup)] + cup if cup else b""
    return nest(_YOU, _SEAT + VARINT[seat] + dice + legal)


def heading(table: Table, labels: Mapping[str, str], previous_game_id: str) -> bytes:
    return pb.GameView(
        game_id=table.game_id,
        rules=rules_message(table.rules),
        timing=timing_message(table.timing),
        labels=labels,
        create_time=timestamp(table.created_at),
        platform_game=table.platform_game,
        previous_game_id=previous_game_id,
    ).SerializeToString(deterministic=True)


def stage(table: Table) -> bytes:
    view = pb.GameView(
        state=pb.GameState.ValueType(table.state),
        host_seat=table.host_seat,
        fairness=pb.Fairness(commitment=commitment(table.dice_seed), seeded=table.seeded),
        rematch_game_id=table.rematch_id,
        fill_time=timestamp(table.fill_at) if table.state == pb.GAME_STATE_LOBBY else None,
    )
    if ending := table.ending:
        view.end_reason = pb.EndReason.ValueType(ending.reason)
        view.end_time.FromMilliseconds(ending.time)
        view.abort_reason = ending.abort_reason
        view.winner_seat = table.game.winner_seat if table.game else 0
        view.fairness.server_seed = table.dice_seed.hex()
    return view.SerializeToString()


def standings(table: Table) -> bytes:
    if table.game is None:
        return nest_each(_SEATS, [fragments.seat(seat) for seat in table.seats if not seat.dropped])
    seats = [
        fragments.seat(
            table.seats[player.seat - 1],
            len(player.cup) + len(player.shown),
            player.lives,
            player.place,
            () if table.ending else player.shown,
        )
        for player in table.game.players
    ]
    return nest_each(_SEATS, seats)
