import assert from "node:assert/strict";
import { test } from "node:test";
import { Code, ErrorReason, repeatsView, type WatchUpdate } from "liarsdice";
import { clientOf, refusal, viewAt } from "./fake-server.js";

const BOTH = { includePresence: true, afterChat: 0 };

/** A watch's message. Revision 0 means that it has no view. */
function message(revision: number, seats: number[], chat: number[] = [], events: number[] = []) {
  return {
    view: revision ? viewAt(revision) : undefined,
    heartbeat: !revision && events.length === 0,
    connectedSeats: seats,
    chat: chat.map((number) => ({ number })),
    events: events.map((revision) => ({ revision })),
  };
}

function describe(update: WatchUpdate): string {
  const view = `${repeatsView(update) ? "repeat" : "view"} ${update.view.revision}`;
  const events = update.events.map(({ revision }) => revision).join(" ");
  const chat = update.chat.map(({ number }) => number).join(" ");
  return `${view}, events [${events}], chat [${chat}], seats [${update.connectedSeats.join(" ")}]`;
}

test("chat and presence survive reconnects and starting over", async (t) => {
  const streams = [
    [
      message(1, [1], [1, 2]),
      message(1, [1], [3]),
      message(0, [1]),
      message(0, [1, 2]),
      message(0, [1, 2], [4], [2]),
    ],
    [message(2, [1, 2])],
    [message(2, [2]), message(0, [2], [5], [3])],
    // The store has lost a move, and all but two lines of chat.
    [message(2, [2], [3])],
    [message(2, [2])],
  ];
  const asked: (number | false | undefined)[] = [];
  const client = await clientOf(t, {
    async *watchGame({ afterChat, includePresence }) {
      yield* streams[asked.push(includePresence && afterChat) - 1] ?? [];
      if (asked.length === 3) throw refusal(Code.OutOfRange, "REVISION_AHEAD");
      if (asked.length < 5) throw refusal(Code.Unavailable, "SHUTTING_DOWN");
    },
  });
  const seen = [];
  for await (const update of client.game("game").watch(BOTH)) seen.push(describe(update));
  assert.deepEqual(seen, [
    "view 1, events [], chat [1 2], seats [1]",
    "repeat 1, events [], chat [3], seats [1]",
    "repeat 1, events [], chat [], seats [1 2]",
    "view 2, events [2], chat [4], seats [1 2]",
    "repeat 2, events [], chat [], seats [2]",
    "view 2, events [], chat [5 3], seats [2]",
  ]);
  assert.deepEqual(asked, [0, 4, 4, 5, 3]);
});

test("a program that moves on every update moves once", async (t) => {
  const turns: number[] = [];
  const client = await clientOf(t, {
    async *watchGame() {
      yield* [message(1, [1]), message(1, [1], [1]), message(1, [1, 2])];
      yield message(2, [1, 2], [], [2]);
    },
    callLiar({ turnNumber }) {
      turns.push(turnNumber);
      return { view: viewAt(2) };
    },
  });
  const game = client.game("game");
  const seen = [];
  for await (const update of game.watch(BOTH)) {
    seen.push(describe(update));
    if (update.view.revision === 1) await game.callLiar();
  }
  assert.deepEqual(turns, [10]);
  assert.deepEqual(seen, [
    "view 1, events [], chat [], seats [1]",
    "view 2, events [2], chat [1], seats [1 2]",
  ]);
});

test("a plain watch yields no repeats, and still tracks who is connected", async (t) => {
  const asked: unknown[] = [];
  const client = await clientOf(t, {
    async *watchGame({ afterChat, includePresence }) {
      asked.push(afterChat, includePresence);
      yield* [message(1, [1]), message(0, [1, 2])];
    },
    getGame: () => message(1, [2]),
  });
  const game = client.game("game");
  assert.deepEqual(game.connectedSeats, []);
  const seen = [];
  for await (const update of game.watch()) seen.push(describe(update));
  assert.deepEqual(seen, ["view 1, events [], chat [], seats [1]"]);
  assert.deepEqual(asked, [undefined, false]);
  assert.deepEqual(game.connectedSeats, [1, 2]);
  await game.get();
  assert.deepEqual(game.connectedSeats, [2]);
});

test("chat is retried after a lost reply, but not after a rate limit", async (t) => {
  const ids: string[] = [];
  const client = await clientOf(t, {
    sendChat({ requestId }) {
      if (ids.push(requestId) === 1) throw refusal(Code.Unavailable, "SHUTTING_DOWN");
      if (ids.length > 2) return { number: 1 };
      throw refusal(Code.ResourceExhausted, "RATE_LIMITED", { "liarsdice-retry-after-ms": "700" });
    },
  });
  const expected = { reason: ErrorReason.RATE_LIMITED, retryAfterMs: 700 };
  await assert.rejects(client.game("game").sendChat("hello"), expected);
  assert.ok(ids[0]);
  assert.deepEqual(ids, [ids[0], ids[0]]);
});
