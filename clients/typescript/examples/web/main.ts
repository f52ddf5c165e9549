/** All of the page's API calls. The page has no game rules: it draws views and `you.legal`. */

import {
  BotLevel,
  Client,
  Code,
  type Game,
  LiarsDiceError,
  legalBids,
  VariantSchema,
} from "liarsdice";
import { $, draw, drawMoves, forgetReveal } from "./draw.js";
import { title } from "./format.js";

declare const SERVER_URL: string; // Filled in by serve.ts.

const client = new Client(SERVER_URL);
const inviteCode = location.hash.slice(1);
let game: Game;

/** Binds an action to a control. One action runs at a time, and its error is shown. */
function on(id: string, type: "click" | "submit", action: () => Promise<unknown>): void {
  $(id).addEventListener(type, async (event) => {
    event.preventDefault();
    if (document.body.classList.contains("busy")) return;
    document.body.classList.add("busy");
    $("error").textContent = "";
    await action().catch(showError);
    document.body.classList.remove("busy");
  });
}

function showError(error: unknown): void {
  const { reasonName, message } = LiarsDiceError.from(error);
  $("error").textContent = reasonName ? `${message} (${reasonName})` : message;
}

async function takeSeat(): Promise<Game> {
  const displayName = $("name").value;
  if (inviteCode) return client.joinGame(inviteCode, { displayName });
  const bots = Array.from({ length: $("bots").valueAsNumber }, (_, index) => ({
    displayName: `Bot ${index + 1}`,
    botLevel: BotLevel.MEDIUM,
  }));
  const created = await client.createGame({
    rules: { variant: Number($("variant").value) },
    seats: [{ displayName }, ...bots],
    openSeats: $("friends").valueAsNumber,
    timing: { turnLimit: { seconds: BigInt($("seconds").value) } },
  });
  return created.seat(1);
}

async function watchGame(seat: Game): Promise<void> {
  game = seat;
  // Stored per tab, so a reload resumes the game and a second tab is a second player.
  sessionStorage.setItem("token", game.credential);
  history.replaceState(null, "", location.pathname);
  $("entry-form").hidden = true;
  for await (const { events } of game.watch()) {
    // With no events, the watch has started or started over, and turns and rounds may come again.
    if (events.length === 0) {
      offeredTurn = undefined;
      forgetReveal();
    }
    show();
  }
}

let offeredTurn: number | undefined;

/** Draws `game.view`. Moves use its turn number, so call this whenever it may have changed. */
function show(): void {
  const { you, turn, endTime } = game.view;
  $("table").hidden = false;
  draw(game.view);
  tick();
  if (endTime) $("again").focus();
  // The controls are drawn once per turn, so that they keep the player's selection.
  if (!you || !turn || turn.number === offeredTurn) return;
  offeredTurn = turn.number;
  drawMoves(you);
  const first = $("faces").querySelector<HTMLElement>(":checked") ?? $("bids");
  if (turn.seat === you.seat) ($("raise").hidden ? $("liar") : first).focus();
}

function tick(): void {
  const left = game?.secondsLeft();
  const seconds = Math.ceil(left ?? 0);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  $("clock").textContent = left === undefined ? "" : clock;
}

async function bid(): Promise<void> {
  const picked = legalBids(game.view.you?.legal)[Number($("bids").value)];
  const showDice = new FormData($<HTMLFormElement>("moves")).getAll("show").map(Number);
  if (picked) await game.bid(picked, { showDice }).then(show);
}

async function reset(): Promise<void> {
  sessionStorage.removeItem("token");
  location.reload();
}

/** Shows the error, and discards the token only if the server says that the seat is gone. */
function onWatchFailed(error: unknown): void {
  showError(error);
  if (![Code.NotFound, Code.Unauthenticated].includes(LiarsDiceError.from(error).code)) {
    $("error").append(" Reload to try again.");
    return;
  }
  sessionStorage.removeItem("token");
  $("table").hidden = $("leave").hidden = true;
  $("entry-form").hidden = false;
}

on("entry-form", "submit", async () => void watchGame(await takeSeat()).catch(onWatchFailed));
on("moves", "submit", bid);
on("liar", "click", () => game.callLiar().then(show));
on("spot-on", "click", () => game.callSpotOn().then(show));
on("start", "click", () => game.start({ fillWith: BotLevel.MEDIUM }).then(show));
on("reclaim", "click", () => game.reclaimSeat().then(show));
on("leave", "click", () => game.leave().then(reset));
on("again", "click", reset);
$("invite").addEventListener("focus", () => $("invite").select());
// Pasting an invite link into this tab changes only the hash, which does not reload the page.
addEventListener("hashchange", () => location.reload());
setInterval(tick, 250);

for (const { localName, number } of VariantSchema.values.slice(1)) {
  $("variant").append(new Option(title(localName), String(number)));
}
if (inviteCode) {
  $("setup").hidden = true;
  $("play").textContent = "Join";
}
const token = sessionStorage.getItem("token");
if (token && !inviteCode) {
  client.resume(token).then(watchGame).catch(onWatchFailed);
} else {
  $("entry-form").hidden = false;
  $("name").focus();
}
