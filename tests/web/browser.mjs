// The page in Chromium, opened from disk with the network off, beside the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const PAGE = new URL("../../build/web/slimelab.html", import.meta.url);
export const PROGRAM = fileURLToPath(new URL("../../build/bin/slimelab", import.meta.url));

/** How long a test waits for anything. A loaded machine may need much. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

export function program(words, cwd = tmpdir()) {
  return execFileSync(PROGRAM, words, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export function launch(args = ["--disable-gpu"]) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: [...args, "--disable-quic"] });
}

/** Runs in the page, before its own script. */
function countCalls() {
  const waiting = new Map();
  window.isEngineBusy = () => [...waiting.values()].some((calls) => calls > 0);
  const { postMessage, terminate } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    if (!waiting.has(this))
      this.addEventListener("message", () => waiting.set(this, waiting.get(this) - 1));
    waiting.set(this, (waiting.get(this) ?? 0) + ("json" in message ? 1 : 0));
    postMessage.call(this, message);
  };
  Worker.prototype.terminate = function () {
    waiting.delete(this);
    terminate.call(this);
  };
}

/** `page.faults` gathers errors, and requests for anything but the file itself. */
export async function open(browser, keys = {}, settings = {}, file = PAGE) {
  const context = await browser.newContext({
    offline: true,
    viewport: { width: 1280, height: 800 },
    ...settings,
  });
  await context.addInitScript(countCalls);
  const page = Object.assign(await context.newPage(), { faults: [] });
  page.setDefaultTimeout(PATIENCE_MS);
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

/** Starts the browser for a file of tests. Returns what opens a page for one of them. */
export async function visitor(args) {
  const browser = await launch(args);
  after(() => browser.close());
  return async (t, ...where) => {
    const page = await open(browser, ...where);
    t.after(async () => {
      await page.context().close();
      assert.deepEqual(page.faults, []);
    });
    await hasStarted(page);
    return page;
  };
}

/** The engine has given an estimate, or a reason why there is none. */
export const hasStarted = (page) =>
  page.waitForFunction(
    () =>
      document.querySelector("form .estimate")?.textContent ||
      document.querySelector("#panel > * .error, #recover-form"),
  );

/** The engine has answered every call, and the page has drawn that. */
export const settled = (page) =>
  page.evaluate(async () => {
    for (let calm = 0; calm < 2;) {
      await new Promise(requestAnimationFrame);
      calm = window.isEngineBusy() ? 0 : calm + 1;
    }
  });

/** Some tile is not blank, and none is still to be painted. */
export const hasMap = (page, layer = "slime") =>
  page.waitForFunction((layer) => {
    const tiles = [...document.querySelectorAll(`.${layer}-layer canvas`)];
    return (
      /slime/.test(document.querySelector("#key")?.textContent) &&
      tiles.length > 0 &&
      tiles.every((tile) => tile.classList.contains("leaflet-tile-loaded"))
    );
  }, layer);

/** A person holds the button down for so long. A click that takes no time hides what moves. */
export const SLOWLY = { delay: 100 };

export const press = (page, name) =>
  page
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click(SLOWLY);
export const openTab = (page, name) => page.getByRole("radio", { name }).click(SLOWLY);
export const field = (page, key) => page.locator(`[name="${key}"]`);

export const hasText = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();

export const hasValue = (page, key, value) =>
  page.waitForFunction(
    ([key, value]) => document.querySelector(`[name="${key}"]`)?.value === value,
    [key, value],
  );

export const hasAddress = (page, key, value) =>
  page.waitForFunction(
    ([key, value]) => new URLSearchParams(location.hash.slice(1)).get(key) === value,
    [key, value],
  );

/** The pixel of the page on which a block lies, in a view of 0,0 at zoom 0. */
export async function pixelOf(page, x, z) {
  const box = await page.locator("#map").boundingBox();
  return [box.x + box.width / 2 + x, box.y + box.height / 2 + z];
}

/** The opacity and colour that a layer has painted at those pixels, as [red, green, blue, alpha]. */
export function colours(page, layer, pixels) {
  return page.evaluate(
    ([layer, pixels]) => {
      const tiles = [...document.querySelectorAll(`.${layer}-layer canvas`)];
      return pixels.map(([x, y]) => {
        const read = tiles.map((tile) => {
          const box = tile.getBoundingClientRect();
          const at = [Math.floor(x - box.x), Math.floor(y - box.y)];
          return [...tile.getContext("2d").getImageData(...at, 1, 1).data];
        });
        return read.find((colour) => colour[3] > 0) ?? [0, 0, 0, 0];
      });
    },
    [layer, pixels],
  );
}

/** The lines of a CSV without its header, as lists of text. */
export const rowsOf = (csv) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));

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

/** Presses the open tab's button. */
export async function search(page) {
  await page.locator("button.primary").click(SLOWLY);
  await settled(page);
  return outcome(page);
}

/** The bytes of the file that a button gives, with its `name`. */
export async function saved(page, button, how = SLOWLY) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click(how)]);
  return Object.assign(readFileSync(await download.path()), { name: download.suggestedFilename() });
}

export const csvOf = async (page) => String(await saved(page, page.locator("#save-csv"), {}));

/** The command line for the keys of an address. */
export function wordsFor({ command, largest, ...keys }) {
  const flags = Object.entries(keys).map(([key, value]) =>
    value === true ? `--${key}` : `--${key}=${value}`,
  );
  return [command, ...(largest ? [largest] : []), ...flags];
}

/** Seeded random numbers. */
export function dice(seed) {
  let state = BigInt(seed);
  const bits = () =>
    (state = BigInt.asIntN(64, state * 6364136223846793005n + 1442695040888963407n));
  const below = (count) => Number(BigInt.asUintN(31, bits() >> 33n)) % count;
  return { bits, below, oneOf: (...choices) => choices[below(choices.length)] };
}

/** Slime chunks of the seed -4172144997902289642, but for the last. */
export const TWENTY_CHUNKS = `45,-32 14,59 -60,-14 0,-12 40,17 -22,49 44,-16 -1,35 54,52 -6,-5
  -53,40 -3,-14 36,16 19,-5 36,-10 -50,9 1,-25 -29,-32 10,20 -32,-48`.split(/\s+/);
