"""The schedule of attempts to post an ended game's result to the webhook."""

from liarsdice import v1 as pb
from liarsdice_server.tables.change import Change, Commit
from liarsdice_server.tables.policy import DAY, HOUR, SECOND, Policy
from liarsdice_server.tables.state import Delivery, Table

FIRST_BACKOFF = 2 * SECOND
MAX_BACKOFF = HOUR
GIVE_UP_AFTER = DAY
# A lease also covers building the body, which takes a busy replica this long.
_EVENTS_PER_SECOND = 1000


def begin_attempt(table: Table | None, now: int, lease: int, policy: Policy) -> Commit | None:
    """Takes a lease, so that no other replica posts the result. None if no attempt is due."""
    if table is None or table.delivery is None or table.delivery.next_at > now:
        return None
    lease += table.revision // _EVENTS_PER_SECOND * SECOND
    return _with_delivery(table, Delivery(table.delivery.attempts + 1, now + lease), now, policy)


def end_attempt(
    table: Table | None, now: int, retry: Delivery | None, policy: Policy
) -> Commit | None:
    """None if another replica has finished the delivery."""
    if table is None or table.delivery is None:
        return None
    return _with_delivery(table, retry, now, policy)


def next_attempt(table: Table, attempts: int, now: int) -> Delivery | None:
    """After a failure. None means to give up."""
    if table.ending is None or now >= table.ended_at + GIVE_UP_AFTER:
        return None
    wait = min(FIRST_BACKOFF << min(attempts - 1, 20), MAX_BACKOFF)
    # Jitter of up to a tenth, so that a receiver that recovers does not get everything at once.
    wait += wait * int(table.game_id[-2:], 16) // 2560
    return Delivery(attempts, min(now + wait, table.ended_at + GIVE_UP_AFTER))


def _with_delivery(table: Table, delivery: Delivery | None, now: int, policy: Policy) -> Commit:
    change = Change(table, pb.ACTOR_SERVER, now, policy)
    change.set(delivery=delivery)
    return change.finish()
