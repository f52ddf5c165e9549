// Plays a game against two bots, using only the legal moves: node play.js HOST:PORT

import { BotLevel, Client, legalBids } from "liarsdice";

const [address] = process.argv.slice(2);
if (!address) throw new Error("pass the server's HOST:PORT");

const client = new Client(address);
const created = await client.createGame({
  seats: [{ displayName: "Ada" }, { botLevel: BotLevel.EASY }, { botLevel: BotLevel.MEDIUM }],
  timing: { botDelay: {}, revealPause: {} }, // No pauses, since nobody is watching.
});
const game = created.seat(1);

for await (const { view } of game.watch()) {
  if (!view.you || view.turn?.seat !== view.you.seat) continue;
  const [lowest] = legalBids(view.you.legal);
  const odds = lowest && (await game.odds([lowest]))[0];
  if (!lowest || (view.you.legal?.canCallLiar && odds && odds.atLeast < 0.4)) {
    const reveal = (await game.callLiar()).view.lastReveal;
    console.log(`Called Liar, and was ${reveal?.callerWasRight ? "right" : "wrong"}.`);
  } else {
    await game.bid(lowest);
  }
}

console.log(`Seat ${game.view.winnerSeat} wins.`);
client.close();
