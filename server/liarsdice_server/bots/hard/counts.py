"""The worth of each move in a round that is bid in counts of a face."""

from collections.abc import Iterator

from liarsdice_server.bots import probability as chances
from liarsdice_server.bots.hard import opponent_model as rivals
from liarsdice_server.bots.hard.estimate import Outlook
from liarsdice_server.bots.hard.evidence import Reading
from liarsdice_server.bots.hard.payoffs import BIDDER, CALLER, MOST_AT_STAKE, Stakes, stakes_for
from liarsdice_server.bots.moves import worth_showing
from liarsdice_server.rules import Call, Count, CountRange, Move, Observation, Raise, RoundKind

# The worth of a bid that is not called, fitted by playing classic games. The first three are
# parts of a die that a rival loses.
_PASSED_ON = 0.22
_SQUEEZE = 0.43  # times the chance that one more of the face would be false
_ROOM = 0.29  # times the share of faces left above it, which keep the next player bidding
_ANOTHER_TURN = 0.1  # times the chance that the bidding comes round again
# Face first: what the last two become below the top face, where a rival can start again at one.
_ROOM_TO_RESTART = -0.44
_ANOTHER_TURN_AFTER_RESTART = -0.11


def priced_moves(observation: Observation) -> Iterator[tuple[float, Move]]:
    reading = Reading(observation)
    seats = list(reading.hidden)
    left = seats[(seats.index(observation.seat) + 1) % len(seats)]
    outlooks = {
        span.face: Outlook(observation, reading, left, span.face)
        for span in observation.legal.count_bids
    }

    standing = observation.round.bids[-1].bid if observation.round.bids else None
    if isinstance(standing, Count):
        outlook = outlooks.get(standing.face) or Outlook(observation, reading, left, standing.face)
        yield from _priced_calls(observation, outlook, standing.quantity)

    stakes = _stakes(observation, BIDDER, caller=left, bidder=observation.seat)
    for span in observation.legal.count_bids:
        plans = [outlooks[span.face]]
        if show := worth_showing(observation, span.face):
            plans.append(Outlook(observation, reading, left, span.face, show))
        for outlook in plans:
            for quantity in _worth_a_look(span, outlook.expected):
                worth = _worth_of_bid(observation, reading, outlook, stakes, quantity)
                yield worth, Raise(Count(quantity, span.face), outlook.show)


def _priced_calls(
    observation: Observation, outlook: Outlook, quantity: int
) -> Iterator[tuple[float, Move]]:
    if observation.legal.can_call_liar:
        stakes = _stakes(
            observation, CALLER, caller=observation.seat, bidder=observation.round.bids[-1].seat
        )
        steps = [rise * outlook.at_least(quantity + over) for over, rise in stakes.steps]
        yield stakes.base + sum(steps), Call.LIAR
    if observation.legal.can_call_spot_on:
        exact = outlook.at_least(quantity) - outlook.at_least(quantity + 1)
        regains = len(observation.cup) != observation.rules.starting_dice
        yield exact * regains - (1 - exact), Call.SPOT_ON


def _stakes(observation: Observation, side: int, caller: int, bidder: int) -> Stakes:
    at_stake = {
        player.seat: min(player.dice_count, MOST_AT_STAKE) for player in observation.players
    }
    return stakes_for(
        side, observation.rules.variant, len(at_stake), at_stake[caller], at_stake[bidder]
    )


def _worth_a_look(span: CountRange, expected: float) -> list[int]:
    """The least quantity, and any jumps to about the expected count."""
    lowest = max(span.min_quantity + 1, int(expected) - 2)
    return [span.min_quantity, *range(lowest, min(span.max_quantity, int(expected) + 1) + 1)]


def _worth_of_bid(
    observation: Observation, reading: Reading, outlook: Outlook, stakes: Stakes, quantity: int
) -> float:
    rivals_left = len(observation.players) - 1
    wanted = quantity - outlook.shown
    comes_round = chances.at_least(wanted, outlook.hidden, outlook.chance) ** (rivals_left - 1)
    room, another_turn = _worth_of_face(observation, reading, outlook.face)
    others = outlook.others
    worth = 0.0
    for held, chance in enumerate(outlook.left):
        needed = quantity - outlook.known - held
        if_called = stakes.base
        for over, rise in stakes.steps:
            if_called += rise * others[needed + over]
        squeeze = _SQUEEZE * (1 - others[needed + 1])
        if_passed = (_PASSED_ON + room + squeeze) / rivals_left + another_turn * comes_round
        call = rivals.would_call(
            chances.at_least(wanted - held, outlook.unseen_by_left, outlook.chance)
        )
        worth += chance * (call * if_called + (1 - call) * if_passed)
    return worth


def _worth_of_face(observation: Observation, reading: Reading, face: int) -> tuple[float, float]:
    """What the faces left above this one are worth, and what another turn would then be."""
    wild_ones = reading.wild_ones
    if observation.round.kind == RoundKind.PALIFICO or face == (1 if wild_ones else 6):
        return 0.0, _ANOTHER_TURN
    if reading.last_face:
        return _ROOM_TO_RESTART, _ANOTHER_TURN_AFTER_RESTART
    return _ROOM * (6 - face) / (4 if wild_ones else 5), _ANOTHER_TURN
