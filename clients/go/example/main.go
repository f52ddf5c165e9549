// Plays a game against two bots, using only the legal moves: go run ./example HOST:PORT
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"google.golang.org/protobuf/types/known/durationpb"

	"liarsdice"
	pb "liarsdice/liarsdicev1"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("pass the server's HOST:PORT")
	}
	if err := play(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, address string) error {
	client, err := liarsdice.NewClient(address, liarsdice.Options{})
	if err != nil {
		return err
	}
	defer client.Close()

	bot := &pb.Player{BotLevel: pb.BotLevel_BOT_LEVEL_EASY}
	created, err := client.CreateGame(ctx, &pb.CreateGameRequest{
		Seats:  []*pb.Player{{DisplayName: "Gopher"}, bot, bot},
		Timing: &pb.Timing{BotDelay: durationpb.New(0), RevealPause: durationpb.New(0)},
	})
	if err != nil {
		return err
	}
	game, err := created.Seat(1)
	if err != nil {
		return err
	}

	// The bots may have played whole rounds already, so ask for the history too.
	for update, err := range game.Watch(ctx, liarsdice.AfterRevision(0)) {
		if err != nil {
			return err
		}
		for _, event := range update.Events {
			if reveal := event.GetCupsRevealed(); reveal != nil {
				fmt.Printf("Round %d: seat %d called seat %d.\n", reveal.Round, reveal.CallerSeat, reveal.BidderSeat)
			}
		}
		legal := update.View.GetYou().GetLegal()
		bids := liarsdice.LegalBids(legal)
		switch {
		case legal.GetCanCallLiar() && (len(bids) == 0 || rand.N(3) == 0):
			_, err = game.CallLiar(ctx)
		case len(bids) > 0:
			_, err = game.Bid(ctx, bids[0])
		}
		if err != nil {
			return err
		}
	}
	fmt.Printf("Seat %d wins.\n", game.View().WinnerSeat)
	return nil
}
