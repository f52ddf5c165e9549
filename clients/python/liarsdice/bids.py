"""Helpers that build bids and list the legal ones."""

from liarsdice import v1 as pb


def count_bid(quantity: int, face: int) -> pb.Bid:
    """`count_bid(4, 5)` is four fives."""
    return pb.Bid(count=pb.CountBid(quantity=quantity, face=face))


def sum_bid(total: int) -> pb.Bid:
    """A bid of the sum endgame."""
    return pb.Bid(sum=pb.SumBid(total=total))


def hand_bid(category: pb.HandCategory.ValueType, *faces: int) -> pb.Bid:
    """`hand_bid(pb.HAND_CATEGORY_FULL_HOUSE, 5, 2)` is three fives and two twos."""
    return pb.Bid(hand=pb.HandBid(category=category, faces=faces))


def legal_bids(legal: pb.LegalMoves) -> list[pb.Bid]:
    """Every bid in `you.legal`: counts by quantity, then face; totals and hands low to high."""
    counts = sorted(
        (quantity, offer.face)
        for offer in legal.count_bids
        for quantity in range(offer.min_quantity, offer.max_quantity + 1)
    )
    bids = [count_bid(quantity, face) for quantity, face in counts]
    if legal.HasField("sum_bids"):
        bids += map(sum_bid, range(legal.sum_bids.min_total, legal.sum_bids.max_total + 1))
    return bids + [pb.Bid(hand=hand) for hand in legal.hand_bids]
