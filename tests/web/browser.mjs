// The page in Chromium, opened from disk with the network off, beside the program.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const PAGE = new URL("../../build/web/slimelab.html", import.meta.url);
const PROGRAM = fileURLToPath(new URL("../../build/bin/slimelab", import.meta.url));

export function program(words, cwd = tmpdir()) {
  return execFileSync(PROGRAM, words, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** `page.faults` gathers errors, and requests for anything but the file itself. */
export async function open(browser, keys = {}, settings = {}, file = PAGE) {
  const context = await browser.newContext({
    offline: true,
    viewport: { width: 1280, height: 800 },
    ...settings,
  });
  const page = Object.assign(await context.newPage(), { faults: [] });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(file.href) && !/^(blob|data):/.test(request.url()))
      page.faults.push(request.url());
  });
  await page.goto(`${file}#${new URLSearchParams(keys)}`);
  return page;
}

export const addressOf = (page) =>
  Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

/** Tiles are blank until the world has been read, which also sets the height. */
export const hasMap = (page, layer = "slime") =>
  page.waitForFunction((layer) => {
    const tiles = [...document.querySelectorAll(`.${layer}-layer canvas`)];
    return (
      document.querySelector("#view-y-text").textContent !== "" &&
      tiles.length > 0 &&
      tiles.every((tile) => tile.classList.contains("leaflet-tile-loaded"))
    );
  }, layer);

/** How the search has ended. */
export async function outcome(page) {
  const ended = ["done", "stopped", "too-long", "failed"].map(
    (state) => `#status[data-state=${state}]`,
  );
  return (await page.waitForSelector(ended.join(), { state: "attached" })).getAttribute(
    "data-state",
  );
}

/** Asks by the address, as a link does. */
export async function follow(page, keys) {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("popstate", resolve, { once: true });
        location.hash = hash;
      }),
    String(new URLSearchParams(keys)),
  );
  return outcome(page);
}

export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path());
}

export const csvOf = async (page) => String(await saved(page, page.locator("#save-csv")));

/** The command line for the keys of an address. */
export function wordsFor({ command, largest, ...keys }) {
  const flags = Object.entries(keys).map(([key, value]) =>
    value === true ? `--${key}` : `--${key}=${value}`,
  );
  return [command, ...(largest ? [largest] : []), ...flags];
}
