"""The attempts to post an ended game's result."""

from liarsdice import v1 as pb
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.policy import DAY, HOUR, SECOND, Policy
from liarsdice_server.tables.state import Delivery, Table

FIRST_WAIT = 2 * SECOND
LONGEST_WAIT = HOUR
GIVE_UP_AFTER = DAY


def with_delivery(table: Table, post: Delivery | None, now: int, policy: Policy) -> Commit:
    change = Change(table, pb.ACTOR_SERVER, now, policy)
    change.set(delivery=post)
    return change.finish()


def after_failure(table: Table, attempts: int, now: int) -> Delivery | None:
    """The next attempt, or None to give up."""
    if table.ending is None or now >= table.ending.time + GIVE_UP_AFTER:
        return None
    wait = min(FIRST_WAIT << min(attempts - 1, 20), LONGEST_WAIT)
    # Up to a tenth more, by game, so that a receiver that comes back is not met by all at once.
    wait += wait * int(table.game_id[-2:], 16) // 2560
    return Delivery(attempts, min(now + wait, table.ending.time + GIVE_UP_AFTER))
