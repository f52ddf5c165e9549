package liarsdice

import (
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "liarsdice/liarsdicev1"
)

// sight is the newest view handed to the user. Moves answer it, so none lands on an unseen bid.
type sight struct {
	mutex sync.Mutex
	view  *pb.GameView
	// What the server's clock last read, and when by ours.
	serverTime, heardAt time.Time
}

func (s *sight) newest() *pb.GameView {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.view
}

// show notes that the user gets this view, and says whether it is the newest.
func (s *sight) show(view *pb.GameView) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if view.GetRevision() < s.view.GetRevision() {
		return false
	}
	s.view = view
	return true
}

func (s *sight) setClock(serverTime *timestamppb.Timestamp) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.serverTime, s.heardAt = serverTime.AsTime(), time.Now()
}

func (s *sight) timeLeft() (time.Duration, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	deadline := s.view.GetTurn().GetDeadline()
	if deadline == nil {
		return 0, false
	}
	now := time.Now()
	if !s.heardAt.IsZero() {
		now = s.serverTime.Add(now.Sub(s.heardAt))
	}
	return max(0, deadline.AsTime().Sub(now)), true
}
