"""What is committed, and what is not."""

import pytest

from liarsdice import v1 as pb
from liarsdice_server.tables import timers
from liarsdice_server.tables.change import Change
from liarsdice_server.tables.commands import join, moves
from liarsdice_server.tables.commands.dispatch import action
from liarsdice_server.tables.permissions import Role
from liarsdice_server.tables.timers import Task
from tests.support.session import POLICY, Session, people

TIMED = {"turn_limit": {"seconds": 30}}


@action(Role.PLAYER)
def only_emit(change, seat, request):
    change.emit(away_changed=pb.AwayChanged(seat=seat))


@pytest.mark.parametrize("request_id", ["", "once"])
def test_an_action_that_only_emits_an_event_is_committed(request_id):
    session = Session(seats=people(2))
    before = session.table
    request = pb.ReclaimSeatRequest(as_player_id="p2", request_id=request_id)
    session.do(only_emit, request)
    assert session.events[-1].away_changed == pb.AwayChanged(seat=2)
    assert session.table.revision == before.revision + 1
    assert session.table.version == before.version + 1
    repeated = session.decide(only_emit, request)
    assert len(repeated.events) == (0 if request_id else 1)


def test_granting_a_seat_keeps_a_change_that_has_no_event():
    session = Session(seats=people(1), open_seats=1)
    change = Change(session.table, pb.ACTOR_PLAYER, session.now, POLICY)
    assert join.grant_seat(change, 1, None).table is session.table
    change.set_seat(1, timeouts=1)
    assert join.grant_seat(change, 1, None).table.seats[0].timeouts == 1


def plan_when_due(session):
    session.now = session.table.due_at
    return timers.plan(session.table, session.now, 0, POLICY)


def test_a_move_that_was_chosen_for_an_earlier_turn_is_dropped():
    session = Session(seats=people(2), timing=TIMED, first_seat=1)
    stale = plan_when_due(session)
    session.do(*session.random_move())
    fresh = plan_when_due(session)
    assert stale.task is fresh.task is Task.TIMEOUT_MOVE
    assert timers.perform(stale, session.table, session.now, 0, POLICY) is None
    assert timers.perform(fresh, session.table, session.now, 0, POLICY).events


def test_a_stand_ins_move_is_dropped_if_the_player_reclaims_the_seat_first():
    session = Session(seats=people(3), timing=TIMED, first_seat=1)
    while (stand_in := plan_when_due(session)).task is not Task.BOT_MOVE:
        session.tick()
    player = f"p{session.table.game.turn_seat}"
    session.do(moves.reclaim_seat, pb.ReclaimSeatRequest(as_player_id=player))
    assert session.table.game.turn_number == stand_in.turn_number
    assert timers.perform(stand_in, session.table, session.now, 0, POLICY) is None
