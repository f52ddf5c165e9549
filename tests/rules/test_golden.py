"""Compares one complete game of each variant with its readable transcript in golden/.

After a deliberate change, regenerate the files with `python -m tests.rules.test_golden`.
"""

import random
from pathlib import Path

import pytest

from liarsdice_server import rules
from liarsdice_server.rules import Call, Count, Hand, Raise, Rules, SpotOn, Sum, Variant, describe

GOLDEN = Path(__file__).parent / "golden"
# The seeds are chosen so that each game shows what is special about its variant.
GAMES = {
    "classic": (Rules(Variant.CLASSIC, starting_dice=2), 206),
    "perudo": (
        Rules(Variant.PERUDO, starting_dice=2, spot_on=SpotOn.ANY_PLAYER, sum_endgame=True),
        197,
    ),
    "build_up": (Rules(Variant.BUILD_UP, starting_dice=4), 101),
    "call_my_bluff": (Rules(Variant.CALL_MY_BLUFF, starting_dice=3), 128),
    "common_hand": (Rules(Variant.COMMON_HAND, lives=2), 54),
}


@pytest.mark.parametrize("name", GAMES)
def test_golden_playthrough(name):
    assert playthrough(*GAMES[name]) == (GOLDEN / f"{name}.txt").read_text()


def playthrough(game_rules, seed):
    dice = rules.seeded_dice(bytes([seed]) * 32)
    rng = random.Random(seed)
    game, events = rules.start(game_rules, [1, 2, 3], 0, dice)
    lines = [f"{game_rules.variant.name}, three seats"]
    while True:
        lines += [format_event(event) for event in events]
        if game.winner_seat:
            return "\n".join(lines) + "\n"
        observations = [
            rules.observe(game, player.seat) for player in game.players if not player.place
        ]
        lines += [f"    {format_observation(observation)}" for observation in observations]
        seat, move = choose_move(game, observations, rng)
        game, events = rules.apply(game, seat, move, dice)


def choose_move(game, observations, rng):
    # Only random() is guaranteed to return the same numbers in every version of Python.
    for observation in observations:
        if observation.legal.can_call_spot_on and rng.random() < 0.15:
            return observation.seat, Call.SPOT_ON
    observation = rules.observe(game, game.turn_seat)
    bids = sorted(observation.legal.bids(), key=lambda bid: getattr(bid, "quantity", 0))[:8]
    if observation.legal.can_call_liar and (not bids or rng.random() < 0.5):
        return observation.seat, Call.LIAR
    show = observation.cup[:1] if observation.legal.can_show_dice and rng.random() < 0.5 else ()
    return observation.seat, Raise(bids[int(rng.random() * len(bids))], show)


def spaced(dice):
    return " ".join(map(str, dice))


def format_observation(observation):
    legal = observation.legal
    moves = [
        f"{span.min_quantity}-{describe(Count(span.max_quantity, span.face))}"
        for span in legal.count_bids
    ]
    if legal.sum_bids:
        moves.append("a total of {}-{}".format(*legal.sum_bids))
    if legal.hand_bids:
        moves.append(f"{len(legal.hand_bids)} hands from {describe(legal.hand_bids[0])}")
    moves += ["show dice"] * legal.can_show_dice
    moves += ["Liar"] * legal.can_call_liar + ["Spot On"] * legal.can_call_spot_on
    shown = "".join(
        f", seat {p.seat}'s open [{spaced(p.shown)}]" for p in observation.players if p.shown
    )
    may = ", ".join(moves) or "wait"
    return f"seat {observation.seat} sees [{spaced(observation.cup)}]{shown}; may: {may}"


def format_event(event):
    match event:
        case rules.Started(first_seat, throws):
            rolls = [", ".join(f"seat {s} rolls {face}" for s, face in throw) for throw in throws]
            return f"{'; then '.join(rolls)}: seat {first_seat} opens"
        case rules.RoundStarted(number, kind, wild_ones, stakes):
            held = [f"seat {s} has {lives or n}" for s, n, lives in stakes]
            unit = "lives" if stakes[0][2] else "dice"
            wild = ", wild ones" * wild_ones
            return f"\nRound {number} ({kind.name.lower()}{wild}), {unit}: {', '.join(held)}"
        case rules.BidPlaced(seat, bid, shown):
            return f"Seat {seat} bids {describe(bid)}" + f", shows [{spaced(shown)}]" * bool(shown)
        case rules.WentOut(seat, place):
            return f"Seat {seat} goes out in place {place}"
        case rules.Won(seat):
            return f"Seat {seat} wins"
    return format_reveal(event)


def format_reveal(reveal):
    call = "Liar" if reveal.call == Call.LIAR else "Spot On"
    lines = [f"Seat {reveal.caller_seat} calls {call} on {describe(reveal.bid)}"]
    for cup in reveal.cups:
        dice = (f"{die}{'*' * hit}" for die, hit in zip(cup.dice, cup.matching, strict=True))
        lines.append(f"    seat {cup.seat} lifts [{spaced(dice)}]")
    match reveal.bid:
        case Count(_, face):
            found = describe(Count(reveal.actual, face))
        case Sum():
            found = describe(Sum(reveal.actual))
        case Hand():
            found = describe(reveal.actual) if reveal.actual else "no combination"
    changes = ", ".join(f"seat {seat} {delta:+}" for seat, delta in reveal.changes) or "no change"
    verdict = "right" if reveal.caller_was_right else "wrong"
    return "\n".join([*lines, f"Found {found}, so the call is {verdict}: {changes}"])


if __name__ == "__main__":
    for name, game in GAMES.items():
        (GOLDEN / f"{name}.txt").write_text(playthrough(*game))
