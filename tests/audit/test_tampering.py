import pytest
from google.protobuf.descriptor import FieldDescriptor

from liarsdice import v1 as pb
from liarsdice_server.audit import Mismatch, Record, Unverifiable, rebuild, verify
from liarsdice_server.rules import commitment
from tests.audit.session import Session, eventful_game, people

OTHER_SEED = bytes(32)


@pytest.fixture(scope="module")
def session():
    return eventful_game()


@pytest.fixture
def record(session):
    return session.record()


def first(record, kind):
    return next(event for event in record.events if event.HasField(kind))


def finding(record, noted=None):
    with pytest.raises(Mismatch) as caught:
        verify(record, noted)
    return str(caught.value)


def renumber(events):
    for revision, event in enumerate(events, 1):
        event.revision = revision


def test_an_honest_record_verifies_with_or_without_a_seats_own_part(record):
    assert rebuild(record.events) == record.view
    verify(record, record.view.fairness.commitment)
    record.view.you.seat = 2
    verify(record)


def test_a_running_game_cannot_be_checked_yet():
    with pytest.raises(Unverifiable, match="has not ended"):
        verify(Session(seats=people(2)).record())


def test_another_seed(record):
    record.view.fairness.server_seed = OTHER_SEED.hex()
    assert finding(record).startswith("view.fairness.commitment is not the SHA-256 of server_seed")


@pytest.mark.parametrize("seed", ["", "zz" * 32, "00" * 31])
def test_a_seed_that_is_none(record, seed):
    record.view.fairness.server_seed = seed
    assert "server_seed is not 64" in finding(record)


def test_another_seed_with_its_own_commitment_gives_other_dice(record):
    for fairness in (record.view.fairness, record.events[0].game_created.fairness):
        fairness.commitment = commitment(OTHER_SEED)
    record.view.fairness.server_seed = OTHER_SEED.hex()
    record.events[-1].game_ended.server_seed = OTHER_SEED.hex()
    assert finding(record).startswith("event 2: game_started.")


def test_a_commitment_that_changed_since_the_game_was_created(record):
    record.events[0].game_created.fairness.commitment = commitment(OTHER_SEED)
    assert finding(record).startswith("view.fairness.commitment is")


def test_a_whole_other_game_is_caught_only_by_the_noted_commitment(record):
    assert finding(record, commitment(OTHER_SEED)).startswith("the commitment that you noted")


def test_a_changed_die_is_named_though_later_things_are_wrong_too(record):
    event = first(record, "cups_revealed")
    dice = event.cups_revealed.cups[1].dice
    rolled = list(dice)
    dice[0] = dice[0] % 6 + 1
    record.view.winner_seat = 4
    assert finding(record) == (
        f"event {event.revision}: cups_revealed.cups[1].dice is {list(dice)}, "
        f"but the seed and the rules give {rolled}"
    )


def test_a_changed_winner(record):
    winner, record.view.winner_seat = record.view.winner_seat, 4
    assert finding(record) == f"view.winner_seat is 4, but the events give {winner}"
    record.events[-1].game_ended.winner_seat = 4
    assert "game_ended.winner_seat is 4, but the seed and the rules give" in finding(record)


def test_a_win_passed_off_as_an_abort(record):
    record.events[-1].game_ended.reason = pb.END_REASON_ABORTED
    assert "game_ended.reason" in finding(Record(rebuild(record.events), record.events))


def test_a_win_that_nobody_earned(record):
    events = [*record.events[:3], record.events[-1]]
    renumber(events)
    assert "does not follow from any move" in finding(Record(rebuild(events), events))


def test_a_result_that_was_there_before_play(record):
    record.events[0].game_created.seats[0].out = True
    forged = Record(rebuild(record.events), record.events)
    assert finding(forged) == "event 1 (game_created) sets seat 1's out before play"


def test_an_illegal_bid(record):
    first(record, "bid_placed").bid_placed.bid.count.quantity = 21
    assert "event 4 (bid_placed) breaks the rules: only 20 dice are in play" in finding(record)


def test_a_move_by_a_player_who_is_out(record):
    first(record, "cups_revealed").cups_revealed.caller_seat = 4
    assert "seat 4, which is not in the game" in finding(record)


def test_a_lost_event(record):
    del record.events[3]
    assert finding(record).startswith("event 4 is missing")


def test_events_that_stop_short(record):
    assert "stop after event 5" in finding(Record(record.view, record.events[:5]))
    assert "stop after event 0" in finding(Record(record.view, []))


def test_any_event_dropped_doubled_or_moved_is_caught(session):
    for index in range(len(session.events) - 1):
        for reorder in (lambda a, b: [b], lambda a, b: [a, a, b], lambda a, b: [b, a]):
            record = session.record()
            pair = record.events[index : index + 2]
            changed = [pb.Event.FromString(e.SerializeToString()) for e in reorder(*pair)]
            record.events[index : index + 2] = changed
            renumber(record.events)
            record.view.revision = len(record.events)
            assert finding(record)


def leaves(message, path=()):
    """The path of every number, flag and text in a message, set or not."""
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            yield from ((*path, field.name, key) for key in value)
        elif field.is_repeated:
            for index, item in enumerate(value):
                here = (*path, field.name, index)
                yield from leaves(item, here) if field.message_type else [here]
        elif field.type != FieldDescriptor.TYPE_MESSAGE:
            yield (*path, field.name)
        elif message.HasField(field.name):
            yield from leaves(value, (*path, field.name))


def nudge(holder, path):
    *way, last = path
    for step in way:
        holder = holder[step] if isinstance(step, int) else getattr(holder, step)
    is_message = hasattr(holder, "DESCRIPTOR")
    old = getattr(holder, last) if is_message else holder[last]
    new = not old if isinstance(old, bool) else old + ("x" if isinstance(old, str) else 1)
    if is_message:
        setattr(holder, last, new)
    else:
        holder[last] = new


def test_any_single_change_to_the_view_is_caught(session):
    paths = list(leaves(session.view))
    assert len(paths) > 80
    for path in paths:
        record = session.record()
        nudge(record.view, path)
        assert finding(record).startswith("view."), path


@pytest.mark.parametrize("variant", [pb.VARIANT_CALL_MY_BLUFF, pb.VARIANT_COMMON_HAND])
def test_any_single_change_to_an_event_is_caught_but_for_what_the_manual_owns_up_to(variant):
    session = eventful_game(variant)
    unnoticed = set()
    for index, event in enumerate(session.events):
        for path in leaves(event):
            record = session.record()
            nudge(record.events[index], path)
            try:
                verify(record)
            except Mismatch:
                continue
            unnoticed.add(".".join(step for step in path[:2] if isinstance(step, str)))
    free = {"actor", "time.seconds", "time.nanos", "game_created.host_seat", "bid_placed.bid"}
    assert {"actor"} <= unnoticed <= free
