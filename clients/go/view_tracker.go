package liarsdice

import (
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "liarsdice/liarsdicev1"
)

// viewTracker is the newest view handed to the user. Moves answer it, so none lands on an unseen bid.
type viewTracker struct {
	mutex sync.Mutex
	view  *pb.GameView
	// What the server's clock last read, and when by ours.
	serverTime, receivedAt time.Time
}

func (t *viewTracker) latest() *pb.GameView {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.view
}

// record notes that the user gets this view, and says whether it is the newest.
func (t *viewTracker) record(view *pb.GameView) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if view.GetRevision() < t.view.GetRevision() {
		return false
	}
	t.view = view
	return true
}

func (t *viewTracker) syncClock(serverTime *timestamppb.Timestamp) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.serverTime, t.receivedAt = serverTime.AsTime(), time.Now()
}

func (t *viewTracker) timeLeft() (time.Duration, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	deadline := t.view.GetTurn().GetDeadline()
	if deadline == nil {
		return 0, false
	}
	now := time.Now()
	if !t.receivedAt.IsZero() {
		now = t.serverTime.Add(now.Sub(t.receivedAt))
	}
	return max(0, deadline.AsTime().Sub(now)), true
}
