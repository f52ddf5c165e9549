"""What the server does by itself when a game falls due.

`plan` runs outside any transaction, and is where a bot chooses. `perform` runs inside one, and does
nothing if the game has moved on meanwhile.
"""

from enum import Enum, auto
from hashlib import blake2b
from random import Random

from liarsdice import v1 as pb
from liarsdice_server import bots, rules
from liarsdice_server.frozen import Frozen
from liarsdice_server.tables import seats
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.deadlines import due_at, idle_at
from liarsdice_server.tables.encoding.messages import timestamp
from liarsdice_server.tables.policy import MINUTE, SECOND, Policy
from liarsdice_server.tables.preconditions import running_game
from liarsdice_server.tables.progress import advance, end
from liarsdice_server.tables.state import Table

# If a deadline is noticed later than this, the server was not taking moves when it passed.
TOO_LATE = 10 * SECOND
# An outage that ended longer ago than this left the player enough time to act.
RECENT_OUTAGE = MINUTE


class Task(Enum):
    WAIT = auto()
    RESCHEDULE = auto()  # a replica with shorter settings wrote `due_at`
    POST_RESULT = auto()
    DELETE = auto()
    ABORT_IDLE = auto()
    RESTART_IDLE_TIMEOUT = auto()
    FILL_WITH_BOTS = auto()
    RESTART_CLOCK = auto()
    FORFEIT = auto()
    TIMEOUT_MOVE = auto()  # a stand-in plays for a player who ran out of time
    BOT_MOVE = auto()  # a bot plays its own seat, or a stand-in plays for an away player


_ACTORS = {
    Task.FORFEIT: pb.ACTOR_TIMEOUT,
    Task.TIMEOUT_MOVE: pb.ACTOR_TIMEOUT,
    Task.BOT_MOVE: pb.ACTOR_BOT,
}


class Plan(Frozen, frozen=True):
    task: Task
    turn_number: int
    move: rules.Move | None

    @property
    def is_timeout(self) -> bool:
        return _ACTORS.get(self.task) == pb.ACTOR_TIMEOUT


def plan(table: Table, now: int, outage_at: int, policy: Policy) -> Plan:
    """`outage_at` is the last moment at which players may have been unable to reach the game."""
    task = _task(table, now, outage_at, policy)
    needs_move = task in (Task.BOT_MOVE, Task.TIMEOUT_MOVE)
    return Plan(task, _turn_number(table), _choose_move(table) if needs_move else None)


def perform(planned: Plan, table: Table, now: int, outage_at: int, policy: Policy) -> Commit | None:
    """For every task that changes a table. None if the plan is out of date."""
    task = _task(table, now, outage_at, policy)
    if task is not planned.task or _turn_number(table) != planned.turn_number:
        return None
    change = Change(table, _ACTORS.get(task, pb.ACTOR_SERVER), now, policy)
    match task:
        case Task.ABORT_IDLE:
            end(change, pb.END_REASON_IDLE)
        case Task.RESTART_IDLE_TIMEOUT:
            change.set(acted_at=now)
        case Task.FILL_WITH_BOTS:
            seats.fill_with_bots(change, pb.BOT_LEVEL_MEDIUM)
        case Task.RESTART_CLOCK:
            _restart_clock(change, running_game(table))
        case Task.FORFEIT:
            game = running_game(table)
            advance(change, rules.leave(game, game.turn_seat, change.dice), pb.OUT_REASON_TIMED_OUT)
        case Task.TIMEOUT_MOVE:
            _count_timeout(change, running_game(table).turn_seat)
    if planned.move is not None:
        game = running_game(table)
        advance(change, rules.apply(game, game.turn_seat, planned.move, change.dice))
    return change.finish()


def _task(table: Table, now: int, outage_at: int, policy: Policy) -> Task:
    due = due_at(table, policy)
    if now < due:
        return Task.WAIT if now < table.due_at else Task.RESCHEDULE
    if table.ending:
        return Task.POST_RESULT if table.delivery else Task.DELETE
    if now >= idle_at(table, policy):
        after_outage = outage_at > max(table.acted_at, now - RECENT_OUTAGE)
        return Task.RESTART_IDLE_TIMEOUT if after_outage else Task.ABORT_IDLE
    if table.game is None:
        has_people = any(seat.is_person for seat in table.seats)
        return Task.FILL_WITH_BOTS if has_people else Task.ABORT_IDLE
    seat = table.seats[table.game.turn_seat - 1]
    if seat.bot_level or seat.away:
        return Task.BOT_MOVE
    if now - due > TOO_LATE or outage_at > max(table.turn_began_at, due - RECENT_OUTAGE):
        return Task.RESTART_CLOCK
    return Task.FORFEIT if table.timing.on_timeout == pb.ON_TIMEOUT_FORFEIT else Task.TIMEOUT_MOVE


def _turn_number(table: Table) -> int:
    return table.game.turn_number if table.game else 0


def _choose_move(table: Table) -> rules.Move:
    """A stand-in plays as a medium bot, but never shows a person's dice."""
    game = running_game(table)
    bot_level = table.seats[game.turn_seat - 1].bot_level
    # Secret, and the same on whichever replica plays this turn.
    rng = Random(blake2b(b"%d" % game.turn_number, key=table.bot_seed).digest())
    level = bots.Level(bot_level or bots.Level.MEDIUM)
    return bots.choose(rules.observe(game, game.turn_seat), level, rng, may_show=bool(bot_level))


def _restart_clock(change: Change, game: rules.Game) -> None:
    # `acted_at` too, or the game could be aborted as idle before the new deadline.
    change.set(turn_began_at=change.now, clock_runs_from=change.now, acted_at=change.now)
    deadline = timestamp(change.table.deadline_for(game.turn_seat))
    turn = pb.Turn(number=game.turn_number, seat=game.turn_seat, deadline=deadline)
    change.emit(clock_restarted=pb.ClockRestarted(turn=turn))


def _count_timeout(change: Change, number: int) -> None:
    change.set_seat(number, timeouts=change.table.seats[number - 1].timeouts + 1)
    if change.table.seats[number - 1].away:
        change.emit(away_changed=pb.AwayChanged(seat=number, away=True))
