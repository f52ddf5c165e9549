package liarsdice

import (
	"context"
	"fmt"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	pb "liarsdice/liarsdicev1"
)

type ints = []int32

// tableMessage is a watch's message. Revision 0 means that it has no view.
func tableMessage(revision int32, seats, chat ints, events ...int32) *pb.WatchGameResponse {
	message := watchMessage(nil, events...)
	if revision > 0 {
		message.View = viewAt(revision)
	}
	message.Heartbeat = revision == 0 && len(events) == 0
	message.ConnectedSeats = seats
	for _, number := range chat {
		message.Chat = append(message.Chat, &pb.ChatMessage{Number: number})
	}
	return message
}

func describe(update *pb.WatchGameResponse) string {
	kind := "view"
	if RepeatsView(update) {
		kind = "repeat"
	}
	var chat ints
	for _, line := range update.Chat {
		chat = append(chat, line.Number)
	}
	events := revisionsOf(update)[:len(update.Events)]
	return fmt.Sprintf("%s %d, events %v, chat %v, seats %v", kind, update.View.Revision, events, chat, update.ConnectedSeats)
}

func TestChatAndPresenceSurviveReconnectsAndStartingOver(t *testing.T) {
	streams := [][]*pb.WatchGameResponse{
		{
			tableMessage(1, ints{1}, ints{1, 2}),
			tableMessage(1, ints{1}, ints{3}),
			tableMessage(0, ints{1}, nil),
			tableMessage(0, ints{1, 2}, nil),
			tableMessage(0, ints{1, 2}, ints{4}, 2),
		},
		{tableMessage(2, ints{1, 2}, nil)},
		{tableMessage(2, ints{2}, nil), tableMessage(0, ints{2}, ints{5}, 3)},
		// The store has lost a move, and all but two lines of chat.
		{tableMessage(2, ints{2}, ints{3})},
		{tableMessage(2, ints{2}, nil)},
	}
	s := &fakeServer{onWatch: func(ctx context.Context, attempt int, send send) error {
		for _, message := range streams[attempt-1] {
			send(message)
		}
		switch attempt {
		case 3:
			return refuse(ctx, codes.OutOfRange, "REVISION_AHEAD")
		case len(streams):
			return nil
		}
		return refuse(ctx, codes.Unavailable, "SHUTTING_DOWN")
	}}
	var got []string
	for update, err := range s.game(t, testRetry).Watch(t.Context(), IncludePresence(), AfterChat(0)) {
		got = append(got, describe(must(update, err)))
	}
	assertEqual(t, got, []string{
		"view 1, events [], chat [1 2], seats [1]",
		"repeat 1, events [], chat [3], seats [1]",
		"repeat 1, events [], chat [], seats [1 2]",
		"view 2, events [2], chat [4], seats [1 2]",
		"repeat 2, events [], chat [], seats [2]",
		"view 2, events [], chat [5 3], seats [2]",
	})
	for attempt, after := range (ints{0, 4, 4, 5, 3}) {
		assertEqual(t, *s.watches[attempt].AfterChat, after)
		assertEqual(t, s.watches[attempt].IncludePresence, true)
	}
}

func TestAProgramThatMovesOnEveryUpdateMovesOnce(t *testing.T) {
	s := &fakeServer{onBid: accept, onWatch: func(_ context.Context, _ int, send send) error {
		send(tableMessage(1, ints{1}, nil))
		send(tableMessage(1, ints{1}, ints{1}))
		send(tableMessage(1, ints{1, 2}, nil))
		send(tableMessage(2, ints{1, 2}, nil, 2))
		return nil
	}}
	game := s.game(t, testRetry)
	var got []string
	for update, err := range game.Watch(t.Context(), IncludePresence(), AfterChat(0)) {
		got = append(got, describe(must(update, err)))
		if update.View.Revision == 1 {
			must(game.Bid(t.Context(), SumBid(7)))
		}
	}
	assertEqual(t, len(s.bids), 1)
	assertEqual(t, got, []string{
		"view 1, events [], chat [], seats [1]",
		"view 2, events [2], chat [1], seats [1 2]",
	})
}

func TestAPlainWatchYieldsNoRepeatsAndStillTracksWhoIsConnected(t *testing.T) {
	s := &fakeServer{onWatch: func(_ context.Context, _ int, send send) error {
		send(tableMessage(1, ints{1}, nil))
		send(tableMessage(0, ints{1, 2}, nil))
		return nil
	}}
	game := s.game(t, testRetry)
	assertEqual(t, game.ConnectedSeats(), nil)
	var got []string
	for update, err := range game.Watch(t.Context()) {
		got = append(got, describe(must(update, err)))
	}
	assertEqual(t, got, []string{"view 1, events [], chat [], seats [1]"})
	assertEqual(t, s.watches[0].AfterChat != nil || s.watches[0].IncludePresence, false)
	assertEqual(t, game.ConnectedSeats(), ints{1, 2})
	must(game.Get(t.Context()))
	assertEqual(t, game.ConnectedSeats(), ints{2})
}

func TestChatIsRetriedAfterALostReplyButNotAfterARateLimit(t *testing.T) {
	s := &fakeServer{onChat: func(ctx context.Context, attempt int) error {
		switch attempt {
		case 1:
			return refuse(ctx, codes.Unavailable, "SHUTTING_DOWN")
		case 2:
			return refuse(ctx, codes.ResourceExhausted, "RATE_LIMITED", "liarsdice-retry-after-ms", "700")
		}
		return nil
	}}
	_, err := s.game(t, testRetry).SendChat(t.Context(), "hello")
	assertEqual(t, failureOf(t, err).RetryAfter, 700*time.Millisecond)
	assertEqual(t, len(s.chats), 2)
	assertEqual(t, s.chats[0].RequestId != "" && s.chats[0].RequestId == s.chats[1].RequestId, true)
}
