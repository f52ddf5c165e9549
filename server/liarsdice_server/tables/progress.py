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
from liarsdice_server.tables.change import Draft
from liarsdice_server.tables.encoding import fragments as encoded
from liarsdice_server.tables.encoding.messages import bid_message
from liarsdice_server.tables.encoding.wire import nest, tag
from liarsdice_server.tables.state import Ending, Post

MAX_ROUNDS = 1000

_BID_PLACED, _ROUND_STARTED, _CUPS_REVEALED = (
    tag(pb.Event, name) for name in ("bid_placed", "round_started", "cups_revealed")
)
_BID_TURN = tag(pb.BidPlaced, "turn")
_ROUND_TURN = tag(pb.RoundStarted, "turn")
_LAST_REVEAL = tag(pb.GameView, "last_reveal")


def advance(draft: Draft, step: Step, out_reason: int = pb.OUT_REASON_LOST) -> None:
    game, happenings = step
    now, table = draft.now, draft.table
    # Screens still show the last cups even if somebody has bid since.
    runs_from = max(now, table.clock_runs_from)
    if isinstance(happenings[0], Revealed):
        runs_from = now + table.timing.reveal_pause
    draft.set(game=game, turn_began_at=now, clock_runs_from=runs_from)
    seat = game.turn_seat
    turn = encoded.turn(game.turn_number, seat, draft.table.deadline_for(seat)) if seat else b""

    for happening in happenings:
        match happening:
            case BidPlaced():
                draft.tell_encoded(nest(_BID_PLACED, _bid(happening) + nest(_BID_TURN, turn)))
                draft.standings_changed |= bool(happening.shown)
            case Revealed():
                reveal = encoded.reveal(happening)
                draft.tell_encoded(nest(_CUPS_REVEALED, reveal))
                draft.set(last_reveal=nest(_LAST_REVEAL, reveal))
            case RoundStarted() if happening.number > MAX_ROUNDS:
                end(draft, pb.END_REASON_ROUND_LIMIT)
            case RoundStarted():
                deal = _deal(happening) + nest(_ROUND_TURN, turn)
                draft.tell_encoded(nest(_ROUND_STARTED, deal))
                draft.standings_changed = True
            case WentOut(seat=out, place=place):
                draft.set_seat(out, out_reason=out_reason, timeouts=0)
                draft.tell(player_out={"seat": out, "reason": out_reason, "place": place})
            case Voided():
                draft.tell(round_voided=pb.RoundVoided(round=happening.round, seat=happening.seat))
            case Started():
                draft.tell(game_started=_start(happening))
            case Won():
                end(draft, pb.END_REASON_LAST_STANDING)


def end(draft: Draft, reason: pb.EndReason.ValueType, abort_reason: str = "") -> None:
    table = draft.table
    winner = table.game.winner_seat if table.game else 0
    draft.set(
        state=pb.GAME_STATE_FINISHED if winner else pb.GAME_STATE_ABORTED,
        ending=Ending(reason, draft.now, abort_reason),
        post=Post(attempts=0, next_at=draft.now) if draft.policy.posts_results else None,
    )
    draft.tell(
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
