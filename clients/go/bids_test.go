package liarsdice

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "liarsdice/liarsdicev1"
)

func TestLegalBidsListsEveryOffer(t *testing.T) {
	pair := HandBid(pb.HandCategory_HAND_CATEGORY_PAIR, 4)
	got := LegalBids(&pb.LegalMoves{
		CountBids: []*pb.CountRange{{Face: 2, MinQuantity: 3, MaxQuantity: 3}, {Face: 5, MinQuantity: 2, MaxQuantity: 3}},
		SumBids:   &pb.SumRange{MinTotal: 11, MaxTotal: 12},
		HandBids:  []*pb.HandBid{pair.GetHand()},
	})
	want := []*pb.Bid{CountBid(2, 5), CountBid(3, 2), CountBid(3, 5), SumBid(11), SumBid(12), pair}
	if !slices.EqualFunc(got, want, func(a, b *pb.Bid) bool { return proto.Equal(a, b) }) {
		t.Fatalf("got %v, want %v", got, want)
	}
	assertEqual(t, len(LegalBids(nil)), 0)
}
