/** Helpers that build bids and list the legal ones. */

import { create } from "@bufbuild/protobuf";
import { type Bid, BidSchema, type HandCategory } from "./gen/liarsdice/v1/rules_pb.js";
import type { LegalMoves } from "./gen/liarsdice/v1/view_pb.js";

/** `countBid(4, 5)` is four fives. */
export function countBid(quantity: number, face: number): Bid {
  return create(BidSchema, { claim: { case: "count", value: { quantity, face } } });
}

/** A bid of the sum endgame. */
export function sumBid(total: number): Bid {
  return create(BidSchema, { claim: { case: "sum", value: { total } } });
}

/** `handBid(HandCategory.FULL_HOUSE, 5, 2)` is three fives and two twos. */
export function handBid(category: HandCategory, ...faces: number[]): Bid {
  return create(BidSchema, { claim: { case: "hand", value: { category, faces } } });
}

/** Every bid in `you.legal`: counts by quantity, then face; totals and hands low to high. */
export function legalBids(legal: LegalMoves | undefined): Bid[] {
  if (!legal) return [];
  const counts = legal.countBids
    .flatMap(({ face, minQuantity, maxQuantity }) =>
      range(minQuantity, maxQuantity).map((quantity) => ({ quantity, face })),
    )
    .sort((a, b) => a.quantity - b.quantity || a.face - b.face);
  const totals = legal.sumBids ? range(legal.sumBids.minTotal, legal.sumBids.maxTotal) : [];
  return [
    ...counts.map(({ quantity, face }) => countBid(quantity, face)),
    ...totals.map(sumBid),
    ...legal.handBids.map(({ category, faces }) => handBid(category, ...faces)),
  ];
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
