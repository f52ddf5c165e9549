package liarsdice

import (
	"fmt"

	pb "liarsdice/liarsdicev1"
)

// CreatedGame is a new game and its tokens. Give each token only to its own player.
type CreatedGame struct {
	GameID string
	// View is the public view.
	View *pb.GameView
	// SeatTokens has a token for each human player's seat. Seats count from 1.
	SeatTokens     map[int32]string
	SpectatorToken string
	// InviteCode is set if there are open seats.
	InviteCode string

	conn *connection
}

func newCreatedGame(conn *connection, reply *pb.CreateGameResponse) *CreatedGame {
	tokens := map[int32]string{}
	for _, entry := range reply.SeatTokens {
		tokens[entry.Seat] = entry.Token
	}
	return &CreatedGame{
		GameID:         reply.View.GetGameId(),
		View:           reply.View,
		SeatTokens:     tokens,
		SpectatorToken: reply.SpectatorToken,
		InviteCode:     reply.InviteCode,
		conn:           conn,
	}
}

// Seat returns a handle that plays a human player's seat.
func (c *CreatedGame) Seat(seat int32) (*Game, error) {
	token, found := c.SeatTokens[seat]
	if !found {
		return nil, fmt.Errorf("liarsdice: no human player was created in seat %d", seat)
	}
	return gameWithToken(c.conn, c.View, token), nil
}

// Spectator returns a handle that sees only the public view.
func (c *CreatedGame) Spectator() *Game {
	return gameWithToken(c.conn, c.View, c.SpectatorToken)
}
