// Finding a seed from its chunks.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import {
  addressOf,
  colours,
  field,
  follow,
  hasAddress,
  hasText,
  hasValue,
  openTab,
  outcome,
  PAGE,
  pixelOf,
  press,
  program,
  rowsOf,
  search,
  settled,
  SLOWLY,
  TWENTY_CHUNKS,
  visitor,
} from "./browser.mjs";

const visit = await visitor();

const pixelOfChunk = (page, x, z) => pixelOf(page, 16 * x + 8, 16 * z + 8);

async function clickChunk(page, x, z) {
  await page.mouse.click(...(await pixelOfChunk(page, x, z)), SLOWLY);
  await settled(page);
}

test("clicked chunks give the seed, and they and its rivals outlast trying it", async (t) => {
  const page = await visit(t, { seed: "7" });
  await openTab(page, "Seed");
  await hasText(page, "#recover-form", "The map hides the chunks of the seed above");
  const seen = rowsOf(
    program(["find", "--seed=Glacier", "--pattern=#", "--radius=14", "--format=csv"]),
  )
    .filter((_, i) => i % 3 === 0)
    .map((row) => row.slice(1, 3).map(Number));
  for (const [x, z] of seen) await clickChunk(page, x, z);
  const list = seen.join("; ");
  await page.reload();
  await hasValue(page, "chunks", list);

  assert.equal(await search(page), "done");
  const summary = await page.locator("#status-text").textContent();
  await press(page, /^1772835215/);
  await hasValue(page, "seed", "1772835215");
  await field(page, "game-version").selectOption("1.20");
  await openTab(page, "Farm");
  await hasText(page, "#world-notes", "one of those that fit your chunks");
  assert.equal(await search(page), "done");
  await page.reload();
  await openTab(page, "Seed");
  await hasValue(page, "chunks", list);
  await hasText(page, "#status-text", summary);
  await hasText(page, "#candidates [aria-current=true]", "1772835215");

  await page.goto("about:blank");
  await page.goto(String(PAGE));
  await openTab(page, "Seed");
  await hasValue(page, "chunks", list);
});

test("a click knows a list in any form, and changes as little of it as it can", async (t) => {
  const page = await visit(t, { tab: "recover" });
  for (const [typed, ...afterClicks] of [
    ["3 -7; (5, 6)", "3,-7,0; (5, 6)", "(5, 6)", "(5, 6); 3,-7"],
    [
      "3\t-7 # by the river\n5\t6",
      "3,-7,0 # by the river\n5\t6",
      "# by the river\n5\t6",
      "# by the river\n5\t6\n3,-7",
    ],
    ["50,12,-100\n85,30,99", "56,0,-104,noslime\n85,30,99", "85,30,99", "85,30,99; 56,0,-104"],
    ["X 50  Z -100\nXYZ: 85.5 / 30 / 99.1", "56,0,-104,noslime\nXYZ: 85.5 / 30 / 99.1"],
    ["[[3,-7],[5,6]]", "# [[3,-7],[5,6]]\n3,-7,0; 5,6", "# [[3,-7],[5,6]]\n5,6"],
  ]) {
    await field(page, "chunks").fill(typed);
    await settled(page);
    assert.equal(await page.locator("path.seen").count(), 2, typed);
    for (const text of afterClicks) {
      await clickChunk(page, 3, -7);
      assert.equal(await field(page, "chunks").inputValue(), text);
    }
  }
});

test("a double click marks a chunk as not slime, and does not zoom", async (t) => {
  const page = await visit(t, { tab: "recover", view: "0,0,0" });
  await page.mouse.dblclick(...(await pixelOfChunk(page, 4, 4)), SLOWLY);
  await hasValue(page, "chunks", "4,4,0");
  await page.waitForTimeout(500); // a zoom would have ended by now
  assert.equal(addressOf(page).view, "0,0,0");
});

test("too few chunks are told how many to add", async (t) => {
  const chunks = (count) => ({
    command: "recover",
    chunks: TWENTY_CHUNKS.slice(0, count).join(";"),
  });
  const page = await visit(t, chunks(3));
  await hasText(page, "#tally", "3 slime chunks. Add at least 12 more.");
  await hasText(page, "#form-error", "as 280 billion seeds or more fit");
  await follow(page, chunks(10));
  assert.match(await page.locator("#results li").first().textContent(), /Add at least 5 more/);
});

test("the answer leads with what to do, and the odds are the program's anywhere", async (t) => {
  const page = await visit(t, {
    command: "recover",
    chunks: TWENTY_CHUNKS.join(";"),
    view: "0,0,0",
  });
  assert.equal(await outcome(page), "done");
  const folder = mkdtempSync(join(tmpdir(), "slimelab-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "seen.txt"), TWENTY_CHUNKS.join("\n"));
  const recover = (...words) =>
    JSON.parse(program(["recover", "--chunks=seen.txt", "--format=json", ...words], folder));
  const { doubted, tests, site } = recover();

  const ids = await page
    .locator("#results > section")
    .evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(ids, ["doubts", "tests", "site", "candidates", "list-exports"]);
  const titles = (id) => page.locator(`#${id} strong`).allTextContents();
  const named = (chunks) => chunks.map(({ x, z }) => `Chunk ${x}, ${z}`);
  assert.deepEqual(await titles("doubts"), named(doubted));
  assert.deepEqual(await titles("tests"), named(tests));
  assert.equal(await page.locator("path.doubt").count(), doubted.length);
  assert.equal(await page.locator("path.test").count(), tests.length);
  assert.doesNotMatch(
    await page.locator("#candidates li").first().textContent(),
    /only if it was typed/,
  );
  await page.locator("#site .place").click(SLOWLY);
  await hasAddress(page, "view", `${site.block_x},${site.block_z},0`);

  // Far from the list, only the chunks that all seeds agree on are green.
  const sure = recover("--center=5000,-3000", "--radius=10").sure_slime.map(({ x, z }) => [
    x - 5000,
    z + 3000,
  ]);
  await page.getByLabel("Go to").fill("80000, -48000");
  await press(page, "Go");
  await settled(page);
  const chunks = Array.from({ length: 441 }, (_, i) => [Math.floor(i / 21) - 10, (i % 21) - 10]);
  const [left, top] = await pixelOfChunk(page, 0, 0);
  const shown = await colours(
    page,
    "odds",
    chunks.map(([x, z]) => [left + 16 * x, top + 16 * z]),
  );
  const [GREEN, GROUND] = ["56,163,77,255", "241,244,241,255"];
  assert.ok(sure.length > 0);
  assert.deepEqual(
    new Set(chunks.filter((_, i) => String(shown[i]) === GREEN).map(String)),
    new Set(sure.map(String)),
  );

  const said = new Set();
  for (const [i, [x, z]] of chunks.entries()) {
    if (i % 7 !== 0 && String(shown[i]) !== GREEN) continue;
    await page.mouse.move(left + 16 * x, top + 16 * z);
    await settled(page);
    const [, odds] = /slime in (.*) of the seeds/.exec(
      await page.locator("#pointer").textContent(),
    );
    assert.match(
      odds,
      { [GREEN]: /^all$/, [GROUND]: /^none$/ }[shown[i]] ?? /^(under |over )?[1-9]\d?%$/,
    );
    said.add(odds);
  }
  assert.ok(said.has("under 1%") && said.has("none"));

  await page.evaluate(() => (location.hash = location.hash.replace(/(view=[^&]*),0/, "$1,-5")));
  await hasText(page, "#key", "zoom in to see the odds");
});
