/** Every call that the page makes. It knows no rules: it draws views and offers `you.legal`. */

import {
  BotLevel,
  Client,
  Code,
  type Game,
  LiarsDiceError,
  legalBids,
  VariantSchema,
} from "liarsdice";
import { $, draw, drawMoves } from "./draw.js";
import { title } from "./format.js";

declare const SERVER_URL: string; // Filled in by serve.ts.

const client = new Client(SERVER_URL);
const inviteCode = location.hash.slice(1);
let game: Game;

/** Runs what a control stands for, one action at a time, and shows why if it is refused. */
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
  // For this tab alone: a reload carries on, and a second tab is a second player.
  sessionStorage.setItem("token", game.credential);
  history.replaceState(null, "", location.pathname);
  $("entry-form").hidden = true;
  for await (const _ of game.watch()) show();
}

/** Draws `game.view`. Moves answer that view, so call this whenever it may have changed. */
let offeredTurn: number | undefined;
function show(): void {
  const { you, turn, endTime } = game.view;
  $("table").hidden = false;
  draw(game.view);
  tick();
  if (endTime) $("again").focus();
  // Within a turn the controls are left alone, with whatever the player has picked.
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

/** The watch has given up. The seat is forgotten only if the server says that it is gone. */
function onWatchFailed(error: unknown): void {
  showError(error);
  if (![Code.NotFound, Code.Unauthenticated].includes(LiarsDiceError.from(error).code)) {
    $("error").append(" Reload to try again.");
    return;
  }
  sessionStorage.removeItem("token");
  $("table").hidden = $("leave").hidden = true;
  $("entry-form").hidden = false;
  offeredTurn = undefined;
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
// An invitation pasted into this tab changes only the hash, which loads nothing by itself.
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
