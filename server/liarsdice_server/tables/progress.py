"""Takes what the rules decided into a table: its events, its clock and its end."""

from functools import lru_cache

from liarsdice import v1 as pb
from liarsdice_server.rules import (
    BidPlaced,
    Revealed,
    RoundStarted,
    Started,
    Step,
    Voided,
    WentOut,
    Won,
)
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.encoding import fragments
from liarsdice_server.tables.encoding.messages import bid_message
from liarsdice_server.tables.encoding.wire import nest, tag
from liarsdice_server.tables.state import Delivery, Ending

MAX_ROUNDS = 1000

_BID_PLACED, _ROUND_STARTED, _CUPS_REVEALED = (
    tag(pb.Event, name) for name in ("bid_placed", "round_started", "cups_revealed")
)
_BID_TURN = tag(pb.BidPlaced, "turn")
_ROUND_TURN = tag(pb.RoundStarted, "turn")
_LAST_REVEAL = tag(pb.GameView, "last_reveal")


def advance(change: Change, step: Step, out_reason: int = pb.OUT_REASON_LOST) -> None:
    game, events = step
    now, table = change.now, change.table
    # Screens still show the last cups even if somebody has bid since.
    runs_from = max(now, table.clock_runs_from)
    if isinstance(events[0], Revealed):
        runs_from = now + table.timing.reveal_pause
    change.set(game=game, turn_began_at=now, clock_runs_from=runs_from)
    seat = game.turn_seat
    turn = fragments.turn(game.turn_number, seat, change.table.deadline_for(seat)) if seat else b""

    for event in events:
        match event:
            case BidPlaced():
                change.emit_encoded(nest(_BID_PLACED, _bid(event) + nest(_BID_TURN, turn)))
                change.standings_changed |= bool(event.shown)
            case Revealed():
                reveal = fragments.reveal(event)
                change.emit_encoded(nest(_CUPS_REVEALED, reveal))
                change.set(last_reveal=nest(_LAST_REVEAL, reveal))
            case RoundStarted() if event.number > MAX_ROUNDS:
                end(change, pb.END_REASON_ROUND_LIMIT)
            case RoundStarted():
                deal = _deal(event) + nest(_ROUND_TURN, turn)
                change.emit_encoded(nest(_ROUND_STARTED, deal))
                change.standings_changed = True
            case WentOut(seat=out, place=place):
                change.set_seat(out, out_reason=out_reason, timeouts=0)
                change.emit(player_out={"seat": out, "reason": out_reason, "place": place})
            case Voided():
                change.emit(round_voided=pb.RoundVoided(round=event.round, seat=event.seat))
            case Started():
                change.emit(game_started=_start(event))
            case Won():
                end(change, pb.END_REASON_LAST_STANDING)


def end(change: Change, reason: pb.EndReason.ValueType, abort_reason: str = "") -> None:
    table = change.table
    winner = table.game.winner_seat if table.game else 0
    change.set(
        state=pb.GAME_STATE_FINISHED if winner else pb.GAME_STATE_ABORTED,
        ending=Ending(reason, change.now, abort_reason),
        delivery=Delivery(attempts=0, next_at=change.now) if change.policy.posts_results else None,
    )
    change.emit(
        game_ended=pb.GameEnded(
            reason=reason,
            winner_seat=winner,
            server_seed=table.dice_seed.hex(),
            abort_reason=abort_reason,
        )
    )


@lru_cache(maxsize=8192)
def _bid(placed: BidPlaced) -> bytes:
    message = pb.BidPlaced(seat=placed.seat, bid=bid_message(placed.bid), shown_dice=placed.shown)
    return message.SerializeToString()


@lru_cache(maxsize=8192)
def _deal(started: RoundStarted) -> bytes:
    return pb.RoundStarted(
        number=started.number,
        kind=pb.RoundKind.ValueType(started.kind),
        wild_ones=started.wild_ones,
        stakes=[
            pb.Stake(seat=s, dice_count=dice, lives=lives) for s, dice, lives in started.stakes
        ],
    ).SerializeToString()


def _start(started: Started) -> pb.GameStarted:
    rolls = [
        pb.OpeningRoll(dice=[pb.OpeningDie(seat=seat, face=face) for seat, face in throw])
        for throw in started.opening_rolls
    ]
    return pb.GameStarted(first_seat=started.first_seat, opening_rolls=rolls)
