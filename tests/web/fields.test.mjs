// The fields: they keep what was typed, and stay where they are.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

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
  PAGE,
  pixelOf,
  press,
  program,
  search,
  settled,
  SLOWLY,
  visitor,
} from "./browser.mjs";

const visit = await visitor();

test("no button moves when a field above it changes", async (t) => {
  const page = await visit(t);
  await page.getByText("Servers and world types").click(SLOWLY);
  const button = page.locator("button.primary");
  await button.scrollIntoViewIfNeeded();
  const place = () => button.evaluate((one) => one.offsetTop);
  const before = await place();
  for (const [key, text, ending] of [
    ["seed", "-4172144997902289642", "done"],
    ["seed", "1.2E+18", "done"],
    ["seed", "", "failed"],
    ["seed", "5", "done"],
    ["slime-salt", "99999999999", "done"],
    ["slime-salt", "pepper", "failed"],
    ["slime-salt", "", "done"],
    ["best", "many", "failed"],
    ["best", "2", "done"],
  ]) {
    await field(page, key).fill(text);
    assert.equal(await search(page), ending, `${key}: ${text}`);
    assert.equal(addressOf(page)[key] ?? "", text);
    assert.equal(await place(), before);
  }
});

test("nothing is drawn anew between press and release", async (t) => {
  const page = await visit(t, { command: "farm", seed: 1, radius: 3000, threads: 1 });
  await outcome(page);
  await press(page, "Find the best farms");
  const { x, y } = await page.locator("h1").boundingBox();
  await page.mouse.move(x + 5, Math.max(y, 0) + 5);
  await page.mouse.down();
  const before = await page.locator("#panel").innerHTML();
  await settled(page);
  assert.equal(await page.locator("#panel").innerHTML(), before);
  await page.mouse.up();
  assert.equal(await outcome(page), "done");
});

test("what was typed outlasts other seeds, editions, searches, clicks and a reload", async (t) => {
  const page = await visit(t, { seed: "5" });
  const typed = { "center-block": "X 1,203  Z -338", "radius-blocks": "3,000", best: "3" };
  for (const [key, text] of Object.entries(typed)) await field(page, key).fill(text);
  await field(page, "mask").selectOption("chunks");
  for (const act of [
    () => search(page),
    () => field(page, "seed").fill("6"),
    () => field(page, "game-version").selectOption("1.20"),
    () => field(page, "edition").selectOption("bedrock"),
    () => search(page),
    () => page.reload(),
    () => field(page, "edition").selectOption(""),
    async () => page.mouse.dblclick(...(await pixelOf(page, 90, 90)), SLOWLY),
    () => page.getByLabel("The whole world").click(SLOWLY),
    () => search(page),
    () => page.reload(),
    () => page.getByLabel("The whole world").click(SLOWLY),
    () =>
      openTab(page, "Pattern")
        .then(() => search(page))
        .then(() => page.reload())
        .then(() => openTab(page, "Farm")),
  ]) {
    await act();
    await settled(page);
    for (const [key, text] of Object.entries({ ...typed, mask: "chunks" }))
      assert.equal(await field(page, key).inputValue(), text, `${key} after ${act}`);
  }
  await hasValue(page, "seed", "6");
  await hasValue(page, "game-version", "1.20");
});

test("whatever changes the answer is in sight", async (t) => {
  const keys = {
    command: "farm",
    seed: 1,
    "slime-salt": 5,
    "large-biomes": true,
    radius: 20,
    stand: -30,
  };
  const page = await visit(t, keys);
  await field(page, "seed").fill("2");
  await hasText(page, "#world-form .in-force", "Slime salt 5 · Large Biomes");
  await hasText(page, "#farm-form .in-force", "Stand at Y -30");
  assert.equal(await page.getByLabel("Chunks each way").inputValue(), "20");
  await page.locator("#farm-form .in-force button").click(SLOWLY);

  await field(page, "edition").selectOption("bedrock");
  await page.getByText("Floors, ranges of spawning and time").click(SLOWLY);
  await page.getByLabel("No spawns beyond").fill("64");
  assert.equal(await search(page), "done");
  const words = ["farm", "--edition=bedrock", "--radius=20", "--outer=64", "--format=csv"];
  assert.equal(await csvOf(page), program(words));

  await field(page, "edition").selectOption("");
  await page.locator("#world-form .in-force button").click(SLOWLY);
  await hasAddress(page, "slime-salt", null);
});

test("an error goes when its cause is mended", async (t) => {
  const page = await visit(t, { command: "farm", seed: 1, best: "x", "slime-salt": "y" });
  await page.getByText("Servers and world types").click(SLOWLY);
  await hasText(page, "#world-notes.error", "“Slime salt” must be a whole number");
  await field(page, "slime-salt").fill("3");
  await hasText(page, "#form-error", "“How many” must be a whole number");
  await field(page, "best").fill("4");
  await settled(page);
  assert.equal(await page.locator(".error, [aria-invalid=true]").count(), 0);
});

test("an error marks its field, and text stays text", async (t) => {
  const hostile = "<img src=x onerror=alert(1)>";
  const page = await visit(t, { seed: hostile });
  for (const [key, keys] of [
    ["best", { command: "farm", best: hostile }],
    ["pattern", { command: "find", pattern: hostile }],
    ["center-block", { command: "largest", largest: "group", "center-block": "1,2,3,4" }],
    ["chunks", { command: "recover", chunks: `1,2;${hostile}` }],
    ["slime-salt", { command: "farm", "slime-salt": hostile }],
  ]) {
    assert.equal(await follow(page, { seed: hostile, ...keys }), "failed");
    await page.locator(`[name=${key}][aria-invalid=true]`).waitFor({ state: "attached" });
  }
  assert.equal(
    await follow(page, {
      command: hostile,
      seed: "1",
      [hostile]: "1",
      view: hostile,
      player: "1e99,0",
    }),
    "failed",
  );
  assert.equal(await page.locator("img").count(), 0);
});

test("a pattern is drawn, typed in any form, and cleared", async (t) => {
  const page = await visit(t, { seed: "0" });
  await openTab(page, "Pattern");
  assert.equal(await search(page), "done");
  await hasText(page, "#status-text", "10 hits");
  for (const [text, slime] of [
    ["8x2", 16],
    ["3 x 3", 9],
    ["#########/#.......#", 11],
    ["11.10", 3],
    ["2x2", 4],
  ]) {
    await field(page, "pattern").fill(text);
    await settled(page);
    assert.equal(await page.locator("#grid [data-cell=slime]").count(), slime, text);
  }
  await page.getByRole("button", { name: "Row 3, column 5" }).dblclick(SLOWLY);
  await hasValue(page, "pattern", "##./##?");
  assert.equal(await search(page), "done");
  const words = ["find", "--seed=0", "--pattern=##./##?", "--nearest=10", "--format=csv"];
  assert.equal(await csvOf(page), program(words));
  await press(page, "Clear");
  await hasValue(page, "pattern", "");
  await settled(page);
  assert.equal(await page.locator("#grid [data-cell=anything]").count(), 49);
});

test("the address is written less often than Safari allows, and ends up right", async (t) => {
  const page = await visit(t, { seed: "1" });
  await page.evaluate(() => {
    window.writes = [];
    for (const name of ["pushState", "replaceState"]) {
      const write = history[name].bind(history);
      history[name] = (...words) => (window.writes.push(performance.now()), write(...words));
    }
  });
  await page.getByLabel("Go to").pressSequentially("7".repeat(150));
  await hasAddress(page, "go-to", "7".repeat(150));
  const writes = await page.evaluate(() => window.writes);
  assert.ok(writes.every((time, i) => i < 95 || time - writes[i - 95] > 30_000));
});

test("Copy works on a site without https", async (t) => {
  const page = await visit(t, { seed: "1" });
  const site = "http://slimelab.test/";
  await page.route(site, (route) => route.fulfill({ path: fileURLToPath(PAGE) }));
  await page.goto(`${site}#command=farm&seed=-2152535657050944081`);
  assert.equal(await page.evaluate(() => navigator.clipboard), undefined);
  await press(page, "Copy /tp");
  await hasText(page, "#results li", "Copied");
  await page.getByLabel("Go to").press("Control+v");
  await hasValue(page, "go-to", "/tp @s 15194 -58 -14760");
  page.faults = page.faults.filter((fault) => !fault.startsWith(site));
});
