import assert from "node:assert/strict";
import { test } from "node:test";
import { legalBids } from "liarsdice";
import type { Page } from "playwright-core";
import { client, idle, labels, open, PAGE_URL, pageErrors, shows, token } from "./browser.js";
import { deferred } from "./fake-server.js";

const HTML_NAME = `<img src=x onerror="alert(1)"><b>Bo</b>&amp;`;

/** Seats Ada and a friend whose name is HTML, using the keyboard, and returns their tabs. */
const seatTwo = async (variant: string) => {
  const host = await open(PAGE_URL);
  await host.getByLabel("Your name").fill("Ada");
  await host.locator("#variant").selectOption({ label: variant });
  await host.getByLabel("Time for a move").selectOption({ label: "1 hour" });
  await host.getByLabel("Bots").fill("0");
  await host.getByLabel("Friends", { exact: true }).fill("1");
  await host.keyboard.press("Enter");
  await shows(host, "standing", "Waiting for players");

  const friend = await open(await host.getByLabel("this link").inputValue());
  await friend.locator("#name:focus").waitFor();
  await friend.keyboard.insertText(HTML_NAME);
  await friend.keyboard.press("Enter");
  for (const tab of [host, friend]) await shows(tab, "round", "Round 1");

  const observer = await client.resume(await token(host));
  /** Waits until both tabs show the round, and returns them with the one on turn first. */
  async function deal(): Promise<[Page, Page]> {
    const { round, turn } = await observer.get();
    const number = new RegExp(`Round ${round?.number}\\b`);
    for (const tab of [host, friend]) await shows(tab, "round", number).then(() => idle(tab));
    return turn?.seat === 1 ? [host, friend] : [friend, host];
  }
  return { host, friend, observer, deal };
};

test("two tabs play a game to its end", async () => {
  const { host, friend, observer, deal } = await seatTwo("Classic");
  assert.deepEqual(await host.locator("#seats bdi").allTextContents(), ["Ada", HTML_NAME]);
  assert.deepEqual(await labels(host, "#cup .die"), observer.view.you?.dice);
  await shows(host, "clock", /^\d+:\d\d$/);

  // The opener's bid is delayed in flight, while the same player moves from another device.
  const [opener, other] = await deal();
  const [held, hold] = deferred();
  const [released, release] = deferred();
  await opener.route("**/SubmitBid", async (route) => {
    hold();
    await released;
    await route.continue().catch(() => {}); // The page may have given up on this attempt.
  });
  await opener.getByRole("button", { name: "Bid", exact: true }).press("Enter");
  await held;
  const elsewhere = await client.resume(await token(opener));
  const [lowest] = legalBids(elsewhere.view.you?.legal);
  await elsewhere.bid(lowest ?? assert.fail("an opener can always bid"));
  release();
  await shows(opener, "error", "(STALE_TURN)");

  await shows(other, "status", "Your turn");
  const cup = await labels(other, "#cup .die");
  await other.reload();
  await shows(other, "standing", "1 two");
  assert.deepEqual(await labels(other, "#cup .die"), cup);
  assert.equal(cup.length, 5);

  for (let caller = other, round = 1; ; round += 1) {
    await caller.getByRole("button", { name: "Liar!" }).press("Enter");
    for (const tab of [host, friend]) await shows(tab, "reveal-title", `Round ${round} revealed`);
    if ((await observer.get()).endTime) break;
    const [bidder, next] = await deal();
    // The focus is already on the lowest face, so an arrow and Enter make a bid.
    await bidder.keyboard.press("ArrowRight");
    await bidder.keyboard.press("Enter");
    await shows(next, "standing", "1 three");
    caller = next;
  }

  const winner = observer.view.winnerSeat === 1 ? "Ada" : HTML_NAME;
  for (const tab of [host, friend]) {
    await shows(tab, "standing", "wins");
    assert.equal(await tab.locator("#standing").textContent(), `\u2068${winner}\u2069 wins`);
    assert.equal(await tab.locator("img").count(), 0);
    assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  assert.deepEqual(pageErrors, []);
});

test("a bidder shows a die", async () => {
  const { deal } = await seatTwo("Call my bluff");
  const [bidder, other] = await deal();
  const [first] = await labels(bidder, "#cup .die");
  await bidder.getByRole("checkbox").first().press("Space");
  await bidder.keyboard.press("Enter");
  await shows(other, "status", "Your turn");
  assert.deepEqual(await labels(other, "#seats .die"), [first]);
});

test("a refused watch shows its reason", async () => {
  // This reason comes in the headers, which a page can read only if CORS exposes them.
  const created = await client.createGame({ seats: [{}, {}], openSeats: 1 });
  const tab = await open(PAGE_URL);
  await tab.getByLabel("Your name").waitFor();
  await tab.evaluate((token) => sessionStorage.setItem("token", token), created.seat(2).credential);
  let leaving: Promise<void> | undefined;
  await tab.route("**/WatchGame", async (route) => {
    leaving ??= created.seat(2).leave();
    await leaving;
    await route.continue();
  });
  await tab.reload();
  await shows(tab, "error", "(BAD_CREDENTIAL)");
  await tab.getByLabel("Your name").waitFor();
});

test("an unknown invite code shows its reason", async () => {
  const tab = await open(`${PAGE_URL}#AAAA-AAAA`);
  await tab.getByLabel("Your name").fill("Cy");
  await tab.keyboard.press("Enter");
  await shows(tab, "error", "(INVITE_NOT_FOUND)");
});
