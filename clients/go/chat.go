package liarsdice

import (
	"context"

	pb "liarsdice/liarsdicev1"
)

// SendChat sends a line of chat, and returns its number. RATE_LIMITED is returned at once.
func (g *Game) SendChat(ctx context.Context, text string, options ...ChangeOption) (int32, error) {
	return g.chat(ctx, &pb.SendChatRequest{Content: &pb.SendChatRequest_Text{Text: text}}, options)
}

// SendEmote sends one of your app's emotes, and returns its number. RATE_LIMITED is returned at once.
func (g *Game) SendEmote(ctx context.Context, name string, options ...ChangeOption) (int32, error) {
	return g.chat(ctx, &pb.SendChatRequest{Content: &pb.SendChatRequest_Emote{Emote: name}}, options)
}

func (g *Game) chat(ctx context.Context, request *pb.SendChatRequest, options []ChangeOption) (int32, error) {
	request.GameId, request.AsPlayerId, request.RequestId = g.id, g.asPlayerID, changeOf(options).requestID
	backoff := newBackoff(g.conn.retry, g.conn.retry.Attempts)
	// Waiting out the rate limit would reorder lines, and let a flood queue up.
	backoff.refusalsAreFinal = true
	reply, err := callWithBackoff(ctx, g.conn, g.credential, g.conn.stub.SendChat, request, backoff)
	return reply.GetNumber(), err
}
