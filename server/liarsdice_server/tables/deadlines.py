"""When the server must next act on a table."""

from liarsdice_server.tables.policy import Policy
from liarsdice_server.tables.state import Table


def due_at(table: Table, policy: Policy) -> int:
    if table.ending:
        return table.delivery.next_at if table.delivery else table.ending.time + policy.keep_ended
    idle = idle_at(table, policy)
    next_move = move_at(table, table.game.turn_seat) if table.game else table.fill_at
    return next_move if 0 < next_move < idle else idle


def idle_at(table: Table, policy: Policy) -> int:
    return table.acted_at + max(policy.idle_timeout, 2 * table.timing.turn_limit)


def move_at(table: Table, on_turn: int) -> int:
    """When the server moves for the seat on turn, or 0 for never."""
    seat = table.seats[on_turn - 1]
    if seat.bot_level:
        return table.clock_runs_from + table.timing.bot_delay
    if seat.away:
        return table.clock_runs_from + min(table.timing.bot_delay, table.timing.turn_limit)
    return table.deadline_for(on_turn)
