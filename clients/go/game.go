package liarsdice

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"

	pb "liarsdice/liarsdicev1"
)

const eventsPerPage = 500

// Game is a game and a credential for it. A [Client] makes these, and they need no closing.
//
// A move answers [Game.View] unless it is given a [TurnNumber]. Every change gets a random request
// id unless it is given a [RequestID], and keeps it through retries.
type Game struct {
	conn                       *connection
	id, credential, asPlayerID string
	tracker                    viewTracker
}

func gameWithToken(conn *connection, view *pb.GameView, token string) *Game {
	return &Game{conn: conn, id: view.GetGameId(), credential: token, tracker: viewTracker{view: view}}
}

// ID names the game.
func (g *Game) ID() string { return g.id }

// Credential is the seat's token, after joining. Keep it for [Client.Resume].
func (g *Game) Credential() string { return g.credential }

// View is the newest view that this handle has given out, or nil. It never fetches one.
func (g *Game) View() *pb.GameView { return g.tracker.latest() }

// TimeLeft is the time until the deadline in [Game.View], by the server's clock, if there is one.
func (g *Game) TimeLeft() (left time.Duration, limited bool) { return g.tracker.timeLeft() }

// Get fetches the view.
func (g *Game) Get(ctx context.Context) (*pb.GameView, error) {
	reply, err := callAndRecord(ctx, g, g.conn.stub.GetGame, &pb.GetGameRequest{GameId: g.id, AsPlayerId: g.asPlayerID})
	if err != nil {
		return nil, err
	}
	g.tracker.syncClock(reply.ServerTime)
	return reply.View, nil
}

// Bid opens or raises.
func (g *Game) Bid(ctx context.Context, bid *pb.Bid, options ...BidOption) (*pb.SubmitBidResponse, error) {
	move, err := moveOf(g, options)
	if err != nil {
		return nil, err
	}
	return callAndRecord(ctx, g, g.conn.stub.SubmitBid, &pb.SubmitBidRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: move.requestID, TurnNumber: *move.turnNumber,
		Bid: bid, ShowDice: move.showDice,
	})
}

// CallLiar claims that the standing bid is too high.
func (g *Game) CallLiar(ctx context.Context, options ...MoveOption) (*pb.CallLiarResponse, error) {
	move, err := moveOf(g, options)
	if err != nil {
		return nil, err
	}
	return callAndRecord(ctx, g, g.conn.stub.CallLiar, &pb.CallLiarRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: move.requestID, TurnNumber: *move.turnNumber,
	})
}

// CallSpotOn claims that the standing bid is exactly right.
func (g *Game) CallSpotOn(ctx context.Context, options ...MoveOption) (*pb.CallSpotOnResponse, error) {
	move, err := moveOf(g, options)
	if err != nil {
		return nil, err
	}
	return callAndRecord(ctx, g, g.conn.stub.CallSpotOn, &pb.CallSpotOnRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: move.requestID, TurnNumber: *move.turnNumber,
	})
}

// Odds gives the chances of up to 200 bids, or with none, of the standing bid.
func (g *Game) Odds(ctx context.Context, bids ...*pb.Bid) ([]*pb.Odds, error) {
	request := &pb.GetOddsRequest{GameId: g.id, AsPlayerId: g.asPlayerID, Bids: bids}
	reply, err := call(ctx, g.conn, g.credential, g.conn.stub.GetOdds, request)
	return reply.GetOdds(), err
}

// Events fetches every event so far.
func (g *Game) Events(ctx context.Context) ([]*pb.Event, error) {
	request := &pb.ListEventsRequest{GameId: g.id, AsPlayerId: g.asPlayerID, PageSize: eventsPerPage}
	var events []*pb.Event
	for {
		page, err := call(ctx, g.conn, g.credential, g.conn.stub.ListEvents, request)
		if err != nil {
			return nil, err
		}
		events = append(events, page.Events...)
		if request.PageToken = page.NextPageToken; request.PageToken == "" {
			return events, nil
		}
	}
}

// Leave gives up the seat.
func (g *Game) Leave(ctx context.Context, options ...ChangeOption) error {
	_, err := callAndRecord(ctx, g, g.conn.stub.LeaveGame, &pb.LeaveGameRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID,
	})
	// Leaving a lobby ends the token, so a try whose reply was lost gets the next refused.
	var failure *Error
	if errors.As(err, &failure) && failure.OutcomeUnknown &&
		failure.Reason == pb.ErrorReason_ERROR_REASON_BAD_CREDENTIAL {
		return nil
	}
	return err
}

// Start starts the lobby with bots in the open seats, or, with no level, without those seats.
func (g *Game) Start(ctx context.Context, fillWith pb.BotLevel, options ...ChangeOption) (*pb.GameView, error) {
	reply, err := callAndRecord(ctx, g, g.conn.stub.StartGame, &pb.StartGameRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID, FillWith: fillWith,
	})
	return reply.GetView(), err
}

// RemovePlayer empties a seat. It is for the host in a lobby, or the platform.
func (g *Game) RemovePlayer(ctx context.Context, seat int32, options ...ChangeOption) (*pb.GameView, error) {
	reply, err := callAndRecord(ctx, g, g.conn.stub.RemovePlayer, &pb.RemovePlayerRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID, Seat: seat,
	})
	return reply.GetView(), err
}

// ReclaimSeat takes the seat back from the bot that stands in for it.
func (g *Game) ReclaimSeat(ctx context.Context, options ...ChangeOption) (*pb.GameView, error) {
	reply, err := callAndRecord(ctx, g, g.conn.stub.ReclaimSeat, &pb.ReclaimSeatRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID,
	})
	return reply.GetView(), err
}

// Rematch opens or joins the game that follows this one, and gives the same seat there.
func (g *Game) Rematch(ctx context.Context, options ...ChangeOption) (*Game, error) {
	reply, err := call(ctx, g.conn, g.credential, g.conn.stub.Rematch, &pb.RematchRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID,
	})
	if err != nil {
		return nil, err
	}
	return gameWithToken(g.conn, reply.View, reply.Token), nil
}

// RotateSeatToken ends a seat's token and gives the new one. It is for the platform.
func (g *Game) RotateSeatToken(ctx context.Context, seat int32, options ...ChangeOption) (string, error) {
	reply, err := call(ctx, g.conn, g.credential, g.conn.stub.RotateSeatToken, &pb.RotateSeatTokenRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID, Seat: seat,
	})
	return reply.GetToken(), err
}

// Abort ends the game with no winner. It is for the platform.
func (g *Game) Abort(ctx context.Context, reason string, options ...ChangeOption) (*pb.GameView, error) {
	reply, err := callAndRecord(ctx, g, g.conn.stub.AbortGame, &pb.AbortGameRequest{
		GameId: g.id, AsPlayerId: g.asPlayerID, RequestId: changeOf(options).requestID, Reason: reason,
	})
	return reply.GetView(), err
}

// callAndRecord makes a call whose reply hands the user a view of this game.
func callAndRecord[Request any, Reply interface{ GetView() *pb.GameView }](
	ctx context.Context,
	g *Game,
	method func(context.Context, Request, ...grpc.CallOption) (Reply, error),
	request Request,
) (Reply, error) {
	reply, err := call(ctx, g.conn, g.credential, method, request)
	if err == nil {
		g.tracker.record(reply.GetView())
	}
	return reply, err
}

func moveOf[Option BidOption](g *Game, options []Option) (change, error) {
	move := changeOf(options)
	if move.turnNumber == nil {
		view := g.View()
		if view == nil {
			return move, ErrNoView
		}
		move.turnNumber = new(view.GetTurn().GetNumber())
	}
	return move, nil
}
