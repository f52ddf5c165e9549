package liarsdice

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	pb "liarsdice/liarsdicev1"
)

var errHeartbeatTimeout = errors.New("the server's heartbeats stopped")

// Watch yields the view, then each batch of events with the view after it, until the game ends.
// It reconnects automatically, and delivers each event once and in order. Iteration stops after an
// error, and breaking out of the loop cancels the watch.
//
// If the server loses moves, the watch starts over: it yields the current view again, with no events.
func (g *Game) Watch(ctx context.Context, options ...WatchOption) iter.Seq2[*pb.WatchGameResponse, error] {
	return func(yield func(*pb.WatchGameResponse, error) bool) {
		w := watch{game: g, request: &pb.WatchGameRequest{GameId: g.id, AsPlayerId: g.asPlayerID}, yield: yield}
		for _, option := range options {
			option(w.request)
		}
		if err := w.run(ctx); err != nil {
			yield(nil, err)
		}
	}
}

// watch holds the state of a watch across reconnects.
type watch struct {
	game    *Game
	request *pb.WatchGameRequest
	yield   func(*pb.WatchGameResponse, error) bool
	backoff *backoff
	// pending holds the events to deliver with the next view.
	pending   []*pb.Event
	delivered *pb.GameView
	// revisionBefore is the handle's revision when the stream opened, until its first view.
	revisionBefore int32
}

func (w *watch) run(ctx context.Context) error {
	ctx, err := authorize(ctx, w.game.credential)
	w.resetBackoff()
	for err == nil {
		failure := w.readStream(ctx)
		if failure == nil {
			break
		}
		if failure.Reason == pb.ErrorReason_ERROR_REASON_REVISION_AHEAD {
			w.request.AfterRevision, w.pending, w.delivered = nil, nil, nil
		}
		err = w.game.conn.waitAfter(ctx, w.backoff, failure)
	}
	return err
}

func (w *watch) resetBackoff() {
	retry := w.game.conn.retry
	w.backoff = newBackoff(retry, retry.WatchAttempts)
}

// readStream reads one stream. It returns nil when the game ends or the caller stops iterating.
func (w *watch) readStream(ctx context.Context) *Error {
	conn := w.game.conn
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(conn.retry.HeartbeatTimeout, func() { cancel(errHeartbeatTimeout) })
	defer watchdog.Stop()
	failure := func(err error, trailer metadata.MD) *Error {
		if context.Cause(ctx) == errHeartbeatTimeout {
			return &Error{Code: codes.Unavailable, Message: errHeartbeatTimeout.Error()}
		}
		return ErrorFrom(err, trailer)
	}

	w.revisionBefore = w.game.View().GetRevision()
	stream, err := conn.stub.WatchGame(ctx, w.request)
	if err != nil {
		return failure(err, nil)
	}
	for {
		message, err := stream.Recv()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return failure(err, stream.Trailer())
		}
		// Time that the caller spends on an update does not count as idle.
		watchdog.Stop()
		w.resetBackoff()
		if w.advance(message) && !w.yield(message, nil) {
			return nil
		}
		watchdog.Reset(conn.retry.HeartbeatTimeout)
	}
}

// advance records a message and reports whether to deliver it. If so, it adds the pending events.
func (w *watch) advance(message *pb.WatchGameResponse) bool {
	view, tracker := message.View, &w.game.tracker
	tracker.syncClock(message.ServerTime)
	w.pending = append(w.pending, message.Events...)
	if view == nil {
		if count := len(message.Events); count > 0 {
			w.request.AfterRevision = new(message.Events[count-1].Revision)
		}
		return false
	}
	w.request.AfterRevision = new(view.Revision)
	// The server cannot tell of lost moves that only this client knew about.
	rewound := tracker.rewindTo(view, w.revisionBefore) ||
		view.Revision == w.delivered.GetRevision() && !proto.Equal(view, w.delivered)
	w.revisionBefore = 0
	if rewound && w.delivered != nil {
		w.pending, w.delivered = nil, nil
	}
	if view.Revision <= w.delivered.GetRevision() {
		return false
	}
	// A move's reply can arrive before older stream messages. Their views are skipped, or the caller
	// might move again on an old view, with the new turn number. An ended game has no such risk.
	if !tracker.record(view) && view.EndTime == nil {
		return false
	}
	w.delivered = view
	message.Events, w.pending = w.pending, nil
	return true
}
