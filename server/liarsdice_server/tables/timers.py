"""What the server does by itself when a game that has not ended falls due."""

from hashlib import blake2b
from random import Random

from liarsdice import v1 as pb
from liarsdice_server import bots, rules
from liarsdice_server.frozen import Frozen
from liarsdice_server.tables import seats as lobby
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.deadlines import idle_at, move_at
from liarsdice_server.tables.encoding.messages import timestamp
from liarsdice_server.tables.policy import MINUTE, SECOND, Policy
from liarsdice_server.tables.progress import advance, end
from liarsdice_server.tables.state import Table

# A deadline found later than this passed while nobody could have moved.
TOO_LATE = 10 * SECOND
# An outage that ended longer ago than this left time enough to act.
RECENT = MINUTE


class Tick(Frozen, frozen=True):
    change: Commit
    timed_out: bool


def tick(table: Table, now: int, outage_at: int, policy: Policy) -> Tick:
    """`outage_at` is the last moment at which players may have been shut out."""
    change = Change(table, pb.ACTOR_SERVER, now, policy)
    game = table.game
    if now >= idle_at(table, policy):
        if outage_at > max(table.acted_at, now - RECENT):
            change.set(acted_at=now)
        else:
            end(change, pb.END_REASON_IDLE)
    elif game is None:
        if 0 < table.fill_at <= now:
            _fill(change)
    elif 0 < (due := move_at(table, game.turn_seat)) <= now:
        seat = table.seats[game.turn_seat - 1]
        if seat.bot_level or seat.away:
            change.actor = pb.ACTOR_BOT
            _play_for(change, game, seat.bot_level)
        elif now - due > TOO_LATE or outage_at > max(table.turn_began_at, due - RECENT):
            _restart_clock(change, game)
        else:
            _time_out(change, game)
    return Tick(change.finish(), change.actor == pb.ACTOR_TIMEOUT)


def _fill(change: Change) -> None:
    if any(seat.is_person for seat in change.table.seats):
        lobby.fill_with_bots(change, pb.BOT_LEVEL_MEDIUM)
    else:
        end(change, pb.END_REASON_IDLE)


def _restart_clock(change: Change, game: rules.Game) -> None:
    # Nor may the game be found idle before the new deadline.
    change.set(turn_began_at=change.now, clock_runs_from=change.now, acted_at=change.now)
    deadline = timestamp(change.table.deadline_for(game.turn_seat))
    turn = pb.Turn(number=game.turn_number, seat=game.turn_seat, deadline=deadline)
    change.emit(clock_restarted=pb.ClockRestarted(turn=turn))


def _time_out(change: Change, game: rules.Game) -> None:
    change.actor = pb.ACTOR_TIMEOUT
    number = game.turn_seat
    if change.table.timing.on_timeout == pb.ON_TIMEOUT_FORFEIT:
        advance(change, rules.leave(game, number, change.dice), pb.OUT_REASON_TIMED_OUT)
        return
    change.set_seat(number, timeouts=change.table.seats[number - 1].timeouts + 1)
    if change.table.seats[number - 1].away:
        change.emit(away_changed=pb.AwayChanged(seat=number, away=True))
    _play_for(change, game, 0)


def _play_for(change: Change, game: rules.Game, bot_level: int) -> None:
    """Level 0 is a stand-in, who never lays a person's dice open."""
    seat = game.turn_seat
    # Secret, and the same on whichever replica decides this turn.
    chance = Random(blake2b(b"%d" % game.turn_number, key=change.table.bot_seed).digest())
    level = bots.Level(bot_level or bots.Level.MEDIUM)
    move = bots.choose(rules.observe(game, seat), level, chance, may_show=bool(bot_level))
    advance(change, rules.apply(game, seat, move, change.dice))
