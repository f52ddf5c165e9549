import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { countBid } from "liarsdice";
import { client, idle, labels, open, PAGE_URL, pageErrors, requireEnv, shows } from "./browser.js";
import { deferred } from "./fake-server.js";

const valkey = (...command: string[]) =>
  execFileSync(requireEnv("VALKEY_CLI"), ["-p", requireEnv("VALKEY_PORT"), ...command]);

test("a page starts over in another history, with the same turn and round", async () => {
  const created = await client.createGame({ seats: [{}, {}], firstSeat: 1, seed: "rewind" });
  const [ann, bo] = [created.seat(1), created.seat(2)];
  valkey("SAVE");
  const tab = await open(PAGE_URL);
  await tab.getByLabel("Your name").waitFor();
  await tab.evaluate((token) => sessionStorage.setItem("token", token), bo.credential);
  await tab.reload();
  await ann.bid(countBid(10, 6));
  await tab.getByRole("button", { name: "Liar!" }).press("Enter");
  await shows(tab, "verdict", "10 sixes");
  await idle(tab);

  const [regrown, markRegrown] = deferred();
  await tab.route("**/WatchGame", (route) => regrown.then(() => route.continue()));
  valkey("DEBUG", "RELOAD", "NOSAVE");
  await ann.bid(countBid(1, 2), { turnNumber: 1 });
  const { view } = await bo.callLiar({ turnNumber: 2 });
  markRegrown();

  await shows(tab, "verdict", "1 two");
  assert.deepEqual(await labels(tab, "#cup .die"), view.you?.dice);
  await tab.getByRole("button", { name: "Bid", exact: true }).press("Enter");
  await shows(tab, "status", "Waiting for");
  assert.equal(await tab.locator("#error").textContent(), "");
  assert.deepEqual(pageErrors, []);
});
