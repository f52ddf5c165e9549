package liarsdice

import (
	"cmp"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc/codes"

	pb "liarsdice/liarsdicev1"
)

// Retry says how testRetry a client is. A zero field takes its default.
type Retry struct {
	// Attempts is the tries for one call: 10. 1 turns retries off.
	Attempts int
	// WatchAttempts is the tries in a row for a watch that hears nothing: 30.
	WatchAttempts int
	// FirstDelay is the wait before the second try, which then doubles: 100 ms.
	FirstDelay time.Duration
	// MaxDelay is where the doubling stops: 5 s.
	MaxDelay time.Duration
	// Timeout is the deadline of each try of a call: 10 s.
	Timeout time.Duration
	// HeartbeatTimeout is the silence after which a watch connects again: 60 s. Heartbeats come
	// every 25 s.
	HeartbeatTimeout time.Duration
}

func (r Retry) withDefaults() Retry {
	return Retry{
		Attempts:         cmp.Or(r.Attempts, 10),
		WatchAttempts:    cmp.Or(r.WatchAttempts, 30),
		FirstDelay:       cmp.Or(r.FirstDelay, 100*time.Millisecond),
		MaxDelay:         cmp.Or(r.MaxDelay, 5*time.Second),
		Timeout:          cmp.Or(r.Timeout, 10*time.Second),
		HeartbeatTimeout: cmp.Or(r.HeartbeatTimeout, time.Minute),
	}
}

// backoff follows the failures in a row of one call or watch.
type backoff struct {
	attemptsLeft    int
	delay, maxDelay time.Duration
	outcomeUnknown  bool
}

func newBackoff(retry Retry, attempts int) *backoff {
	return &backoff{attemptsLeft: attempts, delay: retry.FirstDelay, maxDelay: retry.MaxDelay}
}

// delayAfter gives the wait before the next try, if there is to be one.
func (b *backoff) delayAfter(failure *Error) (delay time.Duration, again bool) {
	ambiguous := isAmbiguous(failure.Code)
	b.outcomeUnknown = b.outcomeUnknown || ambiguous
	failure.OutcomeUnknown = b.outcomeUnknown
	b.attemptsLeft--
	if b.attemptsLeft < 1 || !(ambiguous || failure.Reason == pb.ErrorReason_ERROR_REASON_RATE_LIMITED) {
		return 0, false
	}
	delay = min(b.delay, b.maxDelay)
	b.delay = delay * 2
	// The jitter keeps the clients of a stopped replica from all coming back at once.
	return failure.RetryAfter + time.Duration(float64(delay)*(1+rand.Float64())/2), true
}

func isAmbiguous(code codes.Code) bool {
	switch code {
	// A cut connection is usually Unavailable, but proxies and stopping servers also give the last two.
	case codes.Unavailable, codes.Internal, codes.DeadlineExceeded, codes.Canceled, codes.Unknown:
		return true
	}
	return false
}
