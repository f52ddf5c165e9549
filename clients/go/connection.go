package liarsdice

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	grpcbackoff "google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	pb "liarsdice/liarsdicev1"
)

// connection is the gRPC channel and the retry settings that a client and its games share.
type connection struct {
	stub   pb.GameServiceClient
	retry  Retry
	closed <-chan struct{}
	close  func() error
}

func newConnection(address string, options Options) (*connection, error) {
	security := insecure.NewCredentials()
	if options.TLS != nil {
		security = credentials.NewTLS(options.TLS)
	}
	// gRPC's default reconnect backoff grows to two minutes, which outlasts every retry.
	reconnect := grpcbackoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, 2*time.Second
	channel, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(security),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 20 * time.Second}),
		// Keepalive drops a dead connection before a watch on it times out and reconnects.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 20 * time.Second}),
		// One Multiplex message can hold the histories of many games.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)
	if err != nil {
		return nil, err
	}
	closed := make(chan struct{})
	return &connection{
		stub:   pb.NewGameServiceClient(channel),
		retry:  options.Retry.withDefaults(),
		closed: closed,
		close: sync.OnceValue(func() error {
			close(closed)
			return channel.Close()
		}),
	}, nil
}

// call sends a request, retrying until it gets a definite response or runs out of attempts.
func call[Request, Reply any](
	ctx context.Context,
	c *connection,
	credential string,
	method func(context.Context, Request, ...grpc.CallOption) (Reply, error),
	request Request,
) (Reply, error) {
	return callWithBackoff(ctx, c, credential, method, request, newBackoff(c.retry, c.retry.Attempts))
}

func callWithBackoff[Request, Reply any](
	ctx context.Context,
	c *connection,
	credential string,
	method func(context.Context, Request, ...grpc.CallOption) (Reply, error),
	request Request,
	backoff *backoff,
) (Reply, error) {
	var zero Reply
	ctx, err := authorize(ctx, credential)
	if err != nil {
		return zero, err
	}
	for {
		var trailer metadata.MD
		attemptCtx, cancel := context.WithTimeout(ctx, c.retry.Timeout)
		reply, err := method(attemptCtx, request, grpc.Trailer(&trailer))
		cancel()
		if err == nil {
			return reply, nil
		}
		if err := c.waitAfter(ctx, backoff, ErrorFrom(err, trailer)); err != nil {
			return zero, err
		}
	}
}

// waitAfter sleeps until the next attempt, or returns the final error.
func (c *connection) waitAfter(ctx context.Context, backoff *backoff, failure *Error) error {
	delay, again := backoff.delayAfter(failure)
	if again {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		case <-c.closed:
		}
	}
	select {
	case <-c.closed:
		failure.cause = ErrClosed
	default:
		failure.cause = ctx.Err()
	}
	if !again || failure.cause != nil {
		return failure
	}
	return nil
}

// authorize replaces any credential already in the context, such as a gateway's own.
func authorize(ctx context.Context, credential string) (context.Context, error) {
	headers, _ := metadata.FromOutgoingContext(ctx)
	headers = headers.Copy()
	headers.Delete("authorization")
	if credential != "" {
		headers.Set("authorization", "Bearer "+credential)
	}
	return metadata.NewOutgoingContext(ctx, headers), checkCredential(credential)
}

// cleanCredential strips the whitespace and byte-order mark that a credential file may have.
func cleanCredential(credential string) string {
	return strings.TrimSpace(strings.TrimPrefix(credential, "\ufeff"))
}

func checkCredential(credential string) error {
	if strings.ContainsFunc(credential, func(r rune) bool { return r < ' ' || r > '~' }) {
		return errors.New("liarsdice: a credential is one line of ASCII text")
	}
	return nil
}

func ensureRequestID(requestID string) string {
	if requestID == "" {
		return uuid.NewString()
	}
	return requestID
}
