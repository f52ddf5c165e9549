package liarsdice

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pb "liarsdice/liarsdicev1"
)

// RepeatsView reports whether an update from [Game.Watch] brings only chat or presence. Its view is
// that of the update before it.
func RepeatsView(update *pb.WatchGameResponse) bool {
	return update.GetHeartbeat() // The server's own heartbeats are hidden, so the field is free.
}

// updates decides which of a watch's messages the caller sees.
type updates struct {
	tracker         *viewTracker
	includePresence bool
	pendingEvents   []*pb.Event
	pendingChat     []*pb.ChatMessage
	delivered       *pb.GameView
	deliveredSeats  []int32
	// revisionBefore is the handle's revision when the stream opened, until its first view.
	revisionBefore *int32
}

func (u *updates) openStream() {
	u.revisionBefore = new(u.tracker.latest().GetRevision())
}

// startOver keeps the chat, since the next stream resumes after it.
func (u *updates) startOver() {
	u.pendingEvents, u.delivered = nil, nil
}

// advance records a message and reports whether to deliver it. If so, it makes it into the update.
func (u *updates) advance(message *pb.WatchGameResponse) bool {
	u.tracker.sync(message.ServerTime, message.ConnectedSeats)
	u.pendingEvents = append(u.pendingEvents, message.Events...)
	u.pendingChat = append(u.pendingChat, message.Chat...)
	view := message.View
	if view != nil {
		u.checkForLostMoves(view)
	}

	repeats := view.GetRevision() <= u.delivered.GetRevision()
	if repeats {
		if view = u.delivered; view == nil || !u.isWorthRepeating(message.ConnectedSeats) {
			return false
		}
	}
	// A move's reply can arrive before older stream messages. Their views are skipped, or the caller
	// might move again on an old view, with the new turn number. An ended game has no such risk.
	if !u.tracker.record(view) && view.EndTime == nil {
		return false
	}
	u.delivered, u.deliveredSeats = view, slices.Clone(message.ConnectedSeats)
	message.View, message.Heartbeat = view, repeats
	message.Events, u.pendingEvents = u.pendingEvents, nil
	message.Chat, u.pendingChat = u.pendingChat, nil
	return true
}

// checkForLostMoves finds those that only this client knew about, which the server cannot tell of.
func (u *updates) checkForLostMoves(view *pb.GameView) {
	if u.revisionBefore == nil {
		return
	}
	rewound := u.tracker.rewindTo(view, *u.revisionBefore) ||
		view.Revision == u.delivered.GetRevision() && !proto.Equal(view, u.delivered)
	u.revisionBefore = nil
	if rewound && u.delivered != nil {
		u.startOver()
	}
}

func (u *updates) isWorthRepeating(connectedSeats []int32) bool {
	if len(u.pendingEvents) > 0 {
		return false // A newer view is on its way.
	}
	return len(u.pendingChat) > 0 || u.includePresence && !slices.Equal(connectedSeats, u.deliveredSeats)
}
