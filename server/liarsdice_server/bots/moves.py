"""Candidate moves that the bot levels share."""

from liarsdice_server.rules import Bid, Count, Legal, Observation, matches


def minimum_raises(legal: Legal) -> list[Bid]:
    """Returns the lowest legal bid on each face, or the lowest legal total or hand."""
    if legal.count_bids:
        return [Count(span.min_quantity, span.face) for span in legal.count_bids]
    lowest = next(legal.bids(), None)
    return [] if lowest is None else [lowest]


def dice_to_show(observation: Observation, face: int) -> tuple[int, ...]:
    """Returns the dice that match `face`, if showing is allowed and leaves dice to reroll."""
    if not observation.legal.can_show_dice:
        return ()
    matching = tuple(
        [die for die in observation.cup if matches(die, face, observation.round.wild_ones)]
    )
    return matching if len(matching) < len(observation.cup) else ()
