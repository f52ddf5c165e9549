"""The raises that a bot starts from."""

from liarsdice_server.rules import Bid, Count, Legal, Observation, matches


def minimum_raises(legal: Legal) -> list[Bid]:
    """The least legal quantity of each face, or the least total or hand."""
    if legal.count_bids:
        return [Count(span.min_quantity, span.face) for span in legal.count_bids]
    lowest = next(legal.bids(), None)
    return [] if lowest is None else [lowest]


def dice_to_show(observation: Observation, face: int) -> tuple[int, ...]:
    """The dice that match `face`, if they may be shown and that leaves others to roll again."""
    if not observation.legal.can_show_dice:
        return ()
    matching = tuple(
        [die for die in observation.cup if matches(die, face, observation.round.wild_ones)]
    )
    return matching if len(matching) < len(observation.cup) else ()
