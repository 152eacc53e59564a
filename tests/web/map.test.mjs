// The map and its marker.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  addressOf,
  colours,
  field,
  hasAddress,
  hasMap,
  hasText,
  hasValue,
  PAGE,
  pixelOf,
  press,
  program,
  settled,
  SLOWLY,
  visitor,
} from "./browser.mjs";

const visit = await visitor();

const painted = async (...where) => (await colours(...where)).map((colour) => colour[3] > 0);

test("one small file opens on a world", async (t) => {
  assert.ok(statSync(PAGE).size < 3e6);
  const page = await visit(t);
  await hasText(page, "#score", "score");
  await hasText(page, "#key", "deep dark");
});

test("the map shows the program's slime chunks, under each rule", async (t) => {
  for (const world of [
    { seed: "-2853053550559363641" },
    { seed: "0", "slime-salt": "12345" },
    { edition: "bedrock" },
  ]) {
    const page = await visit(t, world);
    await hasMap(page);
    const flags = Object.entries(world).map(([key, value]) => `--${key}=${value}`);
    const listed = program(["find", ...flags, "--pattern=#", "--radius=12", "--format=csv"])
      .trim()
      .split("\n")
      .slice(1);
    const [left, top] = await pixelOf(page, 8, 8);
    const chunks = Array.from({ length: 625 }, (_, i) => [Math.floor(i / 25) - 12, (i % 25) - 12]);
    const slime = await painted(
      page,
      "slime",
      chunks.map(([x, z]) => [left + 16 * x, top + 16 * z]),
    );
    assert.deepEqual(
      chunks.filter((_, i) => slime[i]).map(String),
      listed.map((line) => line.split(",").slice(1, 3).join()),
    );
  }
});

test("the map shows the program's biomes, at the chosen height", async (t) => {
  const page = await visit(t, {
    seed: "Glacier",
    "game-version": "1.21",
    "view-y": "-20",
    view: "0,0,0",
  });
  await hasText(page, "#key", "river");
  await hasMap(page, "biome");
  const blocks = Array.from({ length: 576 }, (_, i) => [
    ((i % 24) - 12) * 32,
    (Math.floor(i / 24) - 12) * 32,
  ]);
  const rows = program([
    "at",
    "--seed=Glacier",
    "--game-version=1.21",
    "--format=csv",
    ...blocks.map(([x, z]) => `--block=${x},-20,${z}`),
  ])
    .trim()
    .split("\n")
    .slice(1);
  const key = await page.locator("#key").textContent();
  const wanted = rows.map((row) => key.includes(`${row.split(",")[5].replaceAll("_", " ")}:`));
  const shown = await painted(
    page,
    "biome",
    await Promise.all(blocks.map(([x, z]) => pixelOf(page, x, z))),
  );
  assert.ok(wanted.filter(Boolean).length > 5);
  assert.deepEqual(shown, wanted);
});

test("the map moves by mouse and keys, from single blocks to the border", async (t) => {
  const page = await visit(t, { seed: "1" });
  await page.mouse.move(...(await pixelOf(page, -100, 40)));
  await hasText(page, "#pointer", /X -100 +Z 40.*chunk -7, 2.*region -1, 0/);
  await page.locator("#map").press("ArrowRight");
  await hasAddress(page, "view", "80,0,0");
  await page.locator("#map").press("-");
  await hasAddress(page, "view", "80,0,-1");
  for (const [view, key] of [
    ["29999980,-29999980,5", "slime chunk"],
    ["0,0,-17", "density"],
  ]) {
    await page.evaluate((hash) => (location.hash = hash), `seed=1&view=${view}`);
    await hasText(page, "#key", key);
    await hasMap(page);
  }
});

test("the marker shows the program's score where it is put", async (t) => {
  const page = await visit(t, { seed: "0" });
  await hasText(page, "#score", "4,005 slime blocks");
  await page.mouse.move(...(await pixelOf(page, 0, 0)));
  await page.mouse.down();
  await page.mouse.move(...(await pixelOf(page, 150, -90)), { steps: 5 });
  await page.locator("#score", { hasNotText: "4,005" }).waitFor();
  await page.mouse.up();
  await page.waitForFunction(() => location.hash.includes("player="));
  const [x, z] = addressOf(page).player.split(",").map(Number);
  await page.locator(".player").press("ArrowDown");
  await hasAddress(page, "player", `${x},${z + 1}`);
  const [, score] = /itself scores (\d+)/.exec(
    program(["farm", "--seed=0", `--center-block=${x},${z + 1}`, "--radius=0"]),
  );
  await hasText(page, "#score", Number(score).toLocaleString("en"));
  assert.equal(await field(page, "center-block").inputValue(), "");
  await press(page, "Around the marker");
  await hasValue(page, "center-block", `${x}, ${z + 1}`);
});

test("the map follows the marker's arrow keys", async (t) => {
  const page = await visit(t, { seed: "0", view: "0,0,3" });
  for (let step = 0; step < 6; ++step) await page.locator(".player").press("Shift+ArrowRight");
  await hasAddress(page, "player", "96,0");
  const [marker, map] = await Promise.all(
    [".player", "#map"].map((one) => page.locator(one).boundingBox()),
  );
  assert.ok(marker.x + marker.width < map.x + map.width);
  assert.notEqual(addressOf(page).view, "0,0,3");
});

test("Go to and Around take a place in every form", async (t) => {
  const page = await visit(t, { seed: "-4172144997902289642" });
  for (const place of [
    "1203,-338",
    "1,203 -338",
    "1203, 64, -338",
    "X 1,203  Z -338",
    "XYZ: 1203.500 / 64.00000 / -337.250",
    "Targeted Block: 1203, 64, -338",
    "/execute in minecraft:overworld run tp @s 1203.50 64.00 -337.01 -170.25 12.00",
  ]) {
    await field(page, "center-block").fill("5,5");
    await hasAddress(page, "player", "5,5");
    await page.getByLabel("Go to").fill(place);
    await press(page, "Go");
    await hasAddress(page, "view", "1203,-338,0");
    await hasText(page, "#score", "5,861");
    await page.mouse.click(...(await pixelOf(page, 70, 70)), SLOWLY);
    await hasAddress(page, "player", "1273,-268");
    await field(page, "center-block").fill(place);
    await hasAddress(page, "player", "1203,-338");
  }
  await field(page, "center-block").press("Enter");
  await hasText(page, "#asked", "Block 1203,-338 itself scores 5861");
  await page.getByLabel("Go to").fill("32,000");
  await page.keyboard.press("Enter");
  await hasText(page, "#go-to .error", "is not a place");
  await page.keyboard.type(" 5");
  await page.locator("#go-to .error").waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await hasAddress(page, "player", "32000,5");
});

test("no place beyond the border has a score", async (t) => {
  const page = await visit(t, { seed: "1", player: "30000100,0" });
  await hasText(page, "#score", "beyond the world border");
  for (const [place, selector, text] of [
    ["29999900,0", "#score", "too near the world border"],
    ["29999800,0", "#score", "slime blocks"],
    ["0,-30000000", "#go-to .error", "beyond the world border"],
  ]) {
    await page.getByLabel("Go to").fill(place);
    await press(page, "Go");
    await hasText(page, selector, text);
  }
});

test("the square that will be searched is drawn", async (t) => {
  const page = await visit(t, { seed: "1" });
  await page.getByLabel("Blocks each way").fill("160");
  await settled(page);
  const { width, height } = await page.locator("path.region").evaluate((path) => {
    const { width, height } = path.getBBox();
    return { width, height };
  });
  assert.deepEqual([width, height], [21 * 16, 21 * 16]);
});

test("`slimelab map` writes the page, opened at a place", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "slimelab-"));
  t.after(() => rmSync(folder, { recursive: true }));
  program(
    ["map", "--seed=-2152535657050944081", "--center-block=15194,-14760", "--out=site.html"],
    folder,
  );
  const page = await visit(t, {}, {}, pathToFileURL(join(folder, "site.html")));
  await hasText(page, "#score", "10,789");
  await hasText(page, "#pointer", /X 15,194 +Z -14,760/);
  assert.throws(() => program(["map", "--seed=1..5", "--out=more.html"], folder), /one seed/);
});
