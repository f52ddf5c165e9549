// A phone-sized Chromium, and a client of the page's server.
// tests/clients/typescript/test_browser.py starts the page and the server.

import assert from "node:assert/strict";
import { after } from "node:test";
import { Client } from "liarsdice";
import { chromium, type Page } from "playwright-core";
import { TEST_RETRY } from "./retry.js";

export const requireEnv = (name: string) =>
  process.env[name] ?? assert.fail("run this through pytest");
export const PAGE_URL = requireEnv("PAGE_URL");

const browser = await chromium.launch({
  executablePath: requireEnv("CHROMIUM"),
  timeout: 300_000,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const phone = await browser.newContext({ viewport: { width: 360, height: 740 } });
phone.setDefaultTimeout(120_000);
export const client = new Client(requireEnv("GRPC_ADDRESS"), { retry: TEST_RETRY });
after(async () => {
  client.close();
  await browser.close();
});

export const pageErrors: string[] = [];
phone.on("weberror", (error) => pageErrors.push(String(error.error())));
phone.on("dialog", (dialog) => {
  pageErrors.push(`dialog: ${dialog.message()}`);
  void dialog.dismiss();
});

export async function open(url: string): Promise<Page> {
  const tab = await phone.newPage();
  await tab.goto(url);
  return tab;
}

export const token = async (tab: Page) =>
  (await tab.evaluate(() => sessionStorage.token)) as string;
export const shows = (tab: Page, id: string, text: string | RegExp) =>
  tab.locator(`#${id}`, { hasText: text }).waitFor();
// The page runs one action at a time, and a watch can show a move before its reply comes.
export const idle = (tab: Page) => tab.locator("body:not(.busy)").waitFor();
export const labels = (tab: Page, selector: string) =>
  tab.locator(selector).evaluateAll((dice) => dice.map((die) => Number(die.ariaLabel)));
