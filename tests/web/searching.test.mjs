// Searches: their time, Stop, their rows and their faults.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import {
  addressOf,
  csvOf,
  field,
  follow,
  hasAddress,
  hasText,
  hasValue,
  openTab,
  outcome,
  press,
  PROGRAM,
  program,
  rowsOf,
  saved,
  search,
  SLOWLY,
  visitor,
} from "./browser.mjs";

const visit = await visitor();

const isUnderWay = (page, share = 0.12) =>
  page.waitForFunction((share) => document.querySelector("progress")?.value > share, share);

test("a search from the form flies to its best, and survives a reload and Back", async (t) => {
  const page = await visit(
    t,
    { seed: "5" },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );
  await field(page, "seed").fill("Seed: [-2152535657050944081]");
  assert.equal(await search(page), "done");
  await hasText(page, "#results li", /X 15,194 +Z -14,760 chunk 949, -923/);
  await hasText(page, "#score", "10,789");
  await page.getByRole("button", { name: "Copy /tp" }).first().click(SLOWLY);
  await hasText(page, "#results li", "Copied");
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "/tp @s 15194 -58 -14760",
  );

  await page.getByRole("button", { name: /10,169/ }).click(SLOWLY);
  await hasAddress(page, "view", "3951,7741,0");
  const address = addressOf(page);
  await page.reload();
  assert.equal(await outcome(page), "done");
  await hasText(page, "#score", "10,169");
  assert.deepEqual(addressOf(page), address);

  await page.goBack();
  await page.waitForSelector("#status[data-state=idle]", { state: "attached" });
  await page.goBack();
  await hasValue(page, "seed", "5");
});

test("Stop keeps what was found and says so, and the next search works", async (t) => {
  const page = await visit(t, {
    command: "find",
    seed: "1",
    pattern: "3x3",
    radius: 150_000,
    threads: 1,
  });
  await isUnderWay(page);
  await page.locator("#stop").click(SLOWLY);
  assert.equal(await outcome(page), "stopped");
  await hasText(page, "#status-text", /Partial result: [1-9].* of the search covered/);
  assert.equal(await page.evaluate(() => document.activeElement.id), "status");
  assert.equal(
    await follow(page, { command: "largest", largest: "group", seed: "1", best: 1 }),
    "done",
  );
  await hasText(page, "#results", "a group of 15 chunks");
});

test("after Stop, the rows are spread over the region", async (t) => {
  const radius = 100_000;
  const keys = { command: "find", seed: "1", pattern: "3x2", radius, threads: 1, scanner: "probe" };
  const page = await visit(t, keys);
  await isUnderWay(page);
  await page.locator("#stop").click(SLOWLY);
  assert.equal(await outcome(page), "stopped");
  const rows = (await csvOf(page)).trim().split("\n").slice(1);
  for (const column of [1, 2]) {
    const quarters = rows.map((row) =>
      Math.floor((2 * Number(row.split(",")[column])) / (radius + 1)),
    );
    assert.equal(new Set(quarters).size, 4);
  }
});

test("Stop ends the work on biomes too, and an export then says that it is partial", async (t) => {
  const keys = { command: "farm", seed: 1, "game-version": "1.21", best: 100_000, radius: 600 };
  const page = await visit(t, keys);
  assert.equal(await outcome(page), "too-long");
  await press(page, "Search here anyway");
  await isUnderWay(page, 0.01);
  await press(page, "Stop");
  assert.equal(await outcome(page), "stopped");
  const waypoints = await saved(page, page.getByRole("button", { name: "Xaero's" }));
  assert.match(String(waypoints), /partial/);
  assert.match(waypoints.name, /-partial\.txt$/);
});

test("the time left is that of the whole search, and not of its first samples", async (t) => {
  const page = await visit(t, { command: "farm", seed: 1, radius: 400_000, threads: 1 });
  assert.equal(await outcome(page), "too-long");
  await press(page, "Search here anyway");
  for (let look = 0; look < 20; ++look) {
    assert.match(
      await page.locator("#time-left").textContent(),
      /^About \d+ (minutes|hours) left$/,
    );
    await page.waitForTimeout(100);
  }
});

test("the estimate counts the work on biomes", async (t) => {
  const page = await visit(t, { seed: 1, "game-version": "1.21" });
  await hasText(page, "form .estimate", "under a second");
  await field(page, "best").fill("1,000");
  await hasText(page, "form .estimate", /about \d+ seconds/);
  await field(page, "best").fill("10,000");
  await hasText(page, "form .estimate", /about \d+ minutes/);
});

test("an offer goes when its form changes, and an answer says that it is of the old form", async (t) => {
  const page = await visit(t, {
    command: "farm",
    seed: 1,
    "radius-blocks": "6,400,000",
    threads: 1,
  });
  assert.equal(await outcome(page), "too-long");
  await field(page, "radius-blocks").fill("32,000");
  await page.getByRole("button", { name: "Search here anyway" }).waitFor({ state: "detached" });
  assert.equal(await search(page), "done");
  await hasText(page, "#asked", /square of X.-32,000 to 32,015/);
  await field(page, "best").fill("3");
  await hasText(page, "#asked", "The fields have changed since");
  await field(page, "seed").fill("2");
  await page.locator("#results").waitFor({ state: "detached" });
});

test("a long list says where it ends, and rows say how many chunks are wrong", async (t) => {
  const keys = { command: "find", seed: 1, pattern: "2x2", mismatches: 1, radius: 300 };
  const page = await visit(t, keys);
  assert.equal(await outcome(page), "done");
  const rows = rowsOf(await csvOf(page));
  const count = rows.length.toLocaleString("en");
  await hasText(page, "#listed", `20 of ${count}. The page lists the first 1,000`);
  await hasText(page, "#list-exports", "The waypoints are for the first 1,000 rows");
  await press(page, "Show more");
  await hasText(page, "#listed", "40 of");
  for (const text of await page.locator("#results .place").allTextContents()) {
    const [, x, z, wrong] = /chunk (-?\d+), (-?\d+).* (\d) chunks? wrong/.exec(text);
    assert.equal(4 - rows.find((row) => row[1] === x && row[2] === z)[3], Number(wrong));
  }
  await follow(page, { ...keys, pattern: "5x5" });
  await hasText(page, "#status-text", /^Nothing found\. By chance, one in [\d.]+ \w+illion such/);
  assert.equal(await page.locator("#save-csv").count(), 0);
});

test("the frontier is drawn, and a click on it goes there", async (t) => {
  const page = await visit(t, { seed: "-2152535657050944081", best: 3 });
  await page.getByLabel("The best for each distance").click(SLOWLY);
  assert.equal(await search(page), "done");
  await hasText(page, "#score", "10,789");
  const rows = rowsOf(await csvOf(page));
  assert.equal(await page.locator("#frontier circle").count(), rows.length);
  await page
    .locator("#frontier circle")
    .first()
    .click({ ...SLOWLY, force: true });
  await hasAddress(page, "player", rows[0].slice(4, 6).join());
  await hasValue(page, "best", "3");
});

test("a hunt takes its time, proves nothing, and has true scores", async (t) => {
  const page = await visit(t, { seed: "mine", "stop-after": 1 });
  await field(page, "mask").selectOption("chunks");
  await page.getByLabel("Hunt in all seeds").click(SLOWLY);
  await page.getByText("Floors, ranges of spawning and time").click(SLOWLY);
  await field(page, "stop-after").fill("");
  await hasText(page, "form .estimate", "about 60 seconds");
  await press(page, "Find the best farms");
  await hasText(page, "#best-so-far", /\d+ slime chunks/);
  await press(page, "Stop");
  assert.equal(await outcome(page), "stopped");
  await hasText(page, "#status-text", "best found, not proven best");
  const [[seed, x, z, score]] = rowsOf(await csvOf(page));
  const words = ["farm", `--seed=${seed}`, `--center=${x},${z}`, "--radius=0", "--mask=chunks"];
  assert.equal(rowsOf(program([...words, "--format=csv"]))[0][3], score);
  assert.ok(score > 55); // which no world that is drawn at random has within 1,000 chunks
  await hasText(page, "#score", `${score} slime chunks`);
  await hasText(page, "#world-notes", `The map shows the seed ${seed}`);
  await hasValue(page, "seed", "mine");

  assert.equal(await follow(page, { command: "farm", seed: "all", "stop-after": 0.5 }), "stopped");
  await hasText(page, "#status-text", "not proven best");
});

test("groups are hunted too", async (t) => {
  const page = await visit(t, { tab: "largest" });
  await page.getByLabel("Hunt in all seeds").click(SLOWLY);
  await press(page, "Find the largest");
  await hasText(page, "#best-so-far", /group of \d+ chunks/);
  await press(page, "Stop");
  await hasText(page, "#status-text", "not proven best");
  const [best] = rowsOf(await csvOf(page));
  const [seed, x, z, score] = best;
  const words = ["largest", "group", `--seed=${seed}`, `--center=${x},${z}`, "--radius=0"];
  assert.deepEqual(rowsOf(program([...words, "--format=csv"])), [best]);
  assert.ok(score > 24);

  const tooLargeToProve = { command: "largest", largest: "group", seed: "all", world: true };
  assert.equal(await follow(page, { ...tooLargeToProve, "stop-after": 0.5 }), "stopped");
  await hasText(page, "#status-text", "not proven best");
});

/** Puts a fault into the hits of each batch on their way from a worker, as a scanner's would be. */
const spoilHits = (page, fault) =>
  page.evaluate((fault) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const call = message.json ? JSON.parse(message.json) : {};
      const index = call.done?.findIndex(({ size }) => size > 0) ?? -1;
      if (index < 0) return post.call(this, message);
      const hits = message.bytes[index];
      if (fault === "false") new DataView(hits.buffer).setInt32(8, 777, true);
      else message.bytes[index] = new Uint8Array([...hits, ...hits]);
      call.done[index].size = message.bytes[index].length;
      post.call(this, { json: JSON.stringify(call), bytes: message.bytes });
    };
  }, fault);

for (const [fault, cause] of [
  ["twice", /is wrong: it reported .* twice/],
  ["false", /is wrong: it reported .* needs/],
]) {
  for (const keys of [
    { command: "find", pattern: "3x2", radius: 20_000 },
    { command: "farm", mask: "chunks", radius: 20_000 },
  ]) {
    test(`a ${fault} hit of ${keys.command} is caught`, async (t) => {
      const page = await visit(t, { seed: "1" });
      await spoilHits(page, fault);
      assert.equal(await follow(page, { seed: "1", ...keys }), "failed");
      await hasText(page, ".error:visible", cause);
    });
  }
}

test("a search that fails in a hidden tab is told of in the open one", async (t) => {
  const page = await visit(t, {
    command: "find",
    seed: 1,
    pattern: "3x2",
    radius: 150_000,
    threads: 1,
  });
  await page.locator("#stop").waitFor();
  await openTab(page, "Largest");
  await page.locator("#stop").waitFor();
  await spoilHits(page, "false");
  await hasText(page, "#status .error", /in the Pattern tab has failed\. .* is wrong/);
});

test("the program takes every command that the page offers", async (t) => {
  const page = await visit(t, { command: "farm", seed: "it's $(me)", world: true, threads: 1 });
  assert.equal(await outcome(page), "too-long");
  const offered = () => page.locator("#command").textContent();
  assert.equal(await offered(), "slimelab farm --seed 'it'\\''s $(me)' --world");

  const cwd = mkdtempSync(join(tmpdir(), "slimelab-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const env = { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };
  for (const keys of [
    {
      command: "farm",
      seed: "-1",
      "center-block": "X 1,203  Z -338",
      "radius-blocks": "20,000,000",
    },
    {
      command: "farm",
      edition: "bedrock",
      seed: 5,
      "slime-salt": 5,
      world: true,
      "radius-blocks": 9,
    },
    { command: "find", seed: 1, pattern: "2x1", radius: 10_000 },
    { command: "find", seed: "1..9", pattern: "#.#/###", nearest: "1,000,000", world: true },
    { command: "largest", largest: "group", "min-side": 2, seed: 1, world: true },
  ]) {
    assert.equal(await follow(page, { ...keys, threads: 1 }), "too-long", JSON.stringify(keys));
    execFileSync("sh", ["-c", `${await offered()} --dry-run`], { cwd, env, stdio: "pipe" });
  }
  assert.equal(
    await follow(page, { command: "find", seed: 1, pattern: "2x2", world: true }),
    "too-long",
  );
  await hasText(page, "#status-text", /1\.4 billion hits.*Fill in “Only the nearest”/);
  assert.equal(await page.locator("#command").count(), 0);
});
