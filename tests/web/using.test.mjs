// The page as a player uses it.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import {
  addressOf,
  csvOf,
  follow,
  hasMap,
  launch,
  open,
  outcome,
  PAGE,
  program,
  saved,
} from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

async function visit(t, ...where) {
  const page = await open(browser, ...where);
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(page.faults, []);
  });
  await hasMap(page);
  return page;
}

const hasAddress = (page, key, value) =>
  page.waitForFunction(
    ([key, value]) => new URLSearchParams(location.hash.slice(1)).get(key) === value,
    [key, value],
  );
const hasText = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();

/** The pixel of the page on which a block lies, in a view of 0,0 at zoom 0. */
async function pixelOf(page, x, z) {
  const box = await page.locator("#map").boundingBox();
  return [box.x + box.width / 2 + x, box.y + box.height / 2 + z];
}

/** Whether a layer has painted those pixels. */
function painted(page, layer, pixels) {
  return page.evaluate(
    ([layer, pixels]) =>
      pixels.map(([x, y]) =>
        [...document.querySelectorAll(`.${layer}-layer canvas`)].some((tile) => {
          const box = tile.getBoundingClientRect();
          return (
            tile.getContext("2d").getImageData(Math.floor(x - box.x), Math.floor(y - box.y), 1, 1)
              .data[3] > 0
          );
        }),
      ),
    [layer, pixels],
  );
}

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
  assert.equal(await page.locator("#farm-form [name=center-block]").inputValue(), `${x}, ${z + 1}`);
});

test("a search from the form flies to its best, and survives a reload and Back", async (t) => {
  const page = await visit(
    t,
    { seed: "5" },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );
  await page.getByLabel("Seed", { exact: true }).first().fill("Seed: [-2152535657050944081]");
  await page.getByRole("button", { name: "Find the best farms" }).click();
  assert.equal(await outcome(page), "done");
  await hasText(page, "#score", "10,789");
  await page.getByRole("button", { name: "Copy /tp" }).first().click();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "/tp @s 15194 -58 -14760");

  await page.getByRole("button", { name: /10,169/ }).click();
  await hasAddress(page, "view", "3951,7741,0");
  const address = addressOf(page);
  await page.reload();
  assert.equal(await outcome(page), "done");
  await hasText(page, "#score", "10,169");
  assert.deepEqual(addressOf(page), address);

  await page.goBack();
  await page.waitForSelector("#status[data-state=idle]", { state: "attached" });
  await page.goBack();
  await page.waitForFunction(() => document.querySelector("[name=seed]").value === "5");
});

test("a pattern can be drawn", async (t) => {
  const page = await visit(t, { seed: "0" });
  await page.getByRole("radio", { name: "Pattern" }).check();
  await page.locator("#pattern").fill("2x2");
  await page.getByRole("button", { name: "Row 3, column 5" }).dblclick();
  assert.equal(await page.locator("#pattern").inputValue(), "##./##?");
  await hasText(page, "#find-form .estimate", "Takes");
  await page.getByRole("button", { name: "Find the pattern" }).click();
  assert.equal(await outcome(page), "done");
  assert.equal(
    await csvOf(page),
    program([
      "find",
      "--seed=0",
      "--pattern=##./##?",
      "--nearest=10",
      "--radius=1000",
      "--format=csv",
    ]),
  );
});

test("a seed is recovered from chunks that are clicked", async (t) => {
  const page = await visit(t, { seed: "7" });
  await page.getByRole("radio", { name: "Seed" }).check();
  const seen = program(["find", "--seed=Glacier", "--pattern=#", "--radius=14", "--format=csv"])
    .trim()
    .split("\n")
    .slice(1);
  for (const line of seen.filter((_, i) => i % 3 === 0)) {
    const [x, z] = line.split(",").slice(1, 3).map(Number);
    await page.mouse.click(...(await pixelOf(page, 16 * x + 8, 16 * z + 8)));
  }
  await page.getByRole("button", { name: "Find the seed" }).click();
  assert.equal(await outcome(page), "done");
  assert.ok((await page.locator("path.sure").count()) > seen.length / 3);
  await page.getByRole("button", { name: /^1772835215/ }).click();
  await hasAddress(page, "seed", "1772835215");
  await hasText(page, "#score", "slime blocks");
});

test("Stop keeps what was found and says so, and the next search works", async (t) => {
  const page = await visit(t, {
    command: "find",
    seed: "1",
    pattern: "3x3",
    radius: 150_000,
    threads: 1,
  });
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0.12);
  await page.locator("#stop").click();
  assert.equal(await outcome(page), "stopped");
  await hasText(page, "#status-text", /Partial result: [1-9].* of the search covered/);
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
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0.12);
  await page.locator("#stop").click();
  assert.equal(await outcome(page), "stopped");
  const rows = (await csvOf(page)).trim().split("\n").slice(1);
  for (const column of [1, 2]) {
    const quarters = rows.map((row) => Math.floor((2 * Number(row.split(",")[column])) / (radius + 1)));
    assert.equal(new Set(quarters).size, 4);
  }
});

// Each fault is put into the hits of one batch on their way from a worker, as a scanner's would be.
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
      await page.evaluate((fault) => {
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
      assert.equal(await follow(page, { seed: "1", ...keys }), "failed");
      await hasText(page, ".error:visible", cause);
    });
  }
}

test("a remedy names a field of the page, or is left out", async (t) => {
  const page = await visit(t, { seed: "1" });
  await follow(page, { command: "farm", edition: "bedrock", "simulation-distance": 5 });
  await hasText(page, ".error:visible", /128 from 6 on\.$/);
  await follow(page, { command: "farm", edition: "bedrock", mask: "spawn" });
  await hasText(page, ".error:visible", "For Bedrock, give “Count” as blocks.");
});

test("a search that is too long shows its command", async (t) => {
  const page = await visit(t, { command: "farm", seed: "it's $(me)", world: true });
  assert.equal(await outcome(page), "too-long");
  assert.equal(
    await page.locator("#command").textContent(),
    "slimelab farm --seed 'it'\\''s $(me)' --world",
  );
});

test("an error stands beside its field, and text stays text", async (t) => {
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
    await page.locator(`[name=${key}][aria-invalid]:visible`).waitFor();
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

function levelFile(seed, name = "world") {
  const named = (type, name, ...body) =>
    Buffer.concat([Buffer.from([type, 0, name.length]), Buffer.from(name), ...body]);
  const compound = (name, ...items) => named(10, name, ...items, Buffer.from([0]));
  const number = (name, value, size) =>
    named(
      size === 8 ? 4 : 3,
      name,
      Buffer.from(
        BigInt.asUintN(8 * size, value)
          .toString(16)
          .padStart(2 * size, "0"),
        "hex",
      ),
    );
  const spawn = [number("SpawnX", -300n, 4), number("SpawnY", 64n, 4), number("SpawnZ", 900n, 4)];
  return gzipSync(
    compound(
      "",
      compound(
        "Data",
        named(8, "LevelName", Buffer.from([0, name.length]), Buffer.from(name)),
        number("RandomSeed", seed, 8),
        number("DataVersion", 1343n, 4),
        ...spawn,
      ),
    ),
  );
}

/** A zip of one file, which is stored as it is. */
function zipOf(name, bytes) {
  const numbers = (...all) => Buffer.from(new Uint32Array(all).buffer);
  const sum = gzipSync(bytes).subarray(-8, -4);
  const about = [Buffer.alloc(10), sum, numbers(bytes.length, bytes.length, name.length)];
  const file = Buffer.concat([Buffer.from("PK\x03\x04"), ...about, Buffer.from(name), bytes]);
  const list = Buffer.concat([Buffer.from("PK\x01\x02\0\0"), ...about, Buffer.alloc(14), Buffer.from(name)]);
  const end = [Buffer.from("PK\x05\x06"), numbers(0, 0x10001, list.length, file.length), Buffer.alloc(2)];
  return Buffer.concat([file, list, ...end]);
}

test("a dropped level.dat gives the world, and a damaged one its cause", async (t) => {
  const page = await visit(t);
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "level.dat"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [...levelFile(-2853053550559363641n)],
  );
  await hasAddress(page, "seed", "-2853053550559363641");
  await hasAddress(page, "player", "-300,900");
  await page.locator("#save-file").setInputFiles({
    name: "spigot.yml",
    mimeType: "",
    buffer: Buffer.from("world-settings:\n  default:\n    seed-slime: 5\n"),
  });
  await hasAddress(page, "slime-salt", "5");
  await page
    .locator("#save-file")
    .setInputFiles({ name: "level.dat", mimeType: "", buffer: levelFile(1n).subarray(0, 30) });
  await hasText(page, "#world-form .error", "damaged");
  assert.equal(addressOf(page).seed, "-2853053550559363641");
});

test("a server's files give the salt of a world by its own name, and its ranges", async (t) => {
  const page = await visit(t);
  const give = (name, content) =>
    page.locator("#save-file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
  await give("level.dat", levelFile(7n, "survival"));
  await hasAddress(page, "seed", "7");
  await give(
    "spigot.yml",
    "world-settings:\n  default:\n    mob-spawn-range: 6\n  survival:\n    seed-slime: 0x3039\n",
  );
  await hasAddress(page, "slime-salt", "12345");
  await page.getByRole("button", { name: "Find the best farms" }).click();
  assert.equal(await outcome(page), "done");
  const flags = ["--seed=7", "--game-version=1.12", "--slime-salt=12345", "--spawn-range=6"];
  assert.equal(
    await csvOf(page),
    program(["farm", ...flags, "--center-block=-300,900", "--format=csv"]),
  );
  await give("paper-world.yml", "entities:\n  spawning:\n    all-chunks-are-slime-chunks: true\n");
  await hasText(page, "#score", "every chunk is a slime chunk");
  await give("icon.png", [0x89, 0x50, 0x4e, 0x47]);
  await hasText(page, "#world-form .error", "not a save");
  await give("Home.zip", zipOf("Home/level.dat", levelFile(9n)));
  await hasAddress(page, "seed", "9");
  await give("server.properties", "server-portv6=19133\ntick-distance=6\n");
  await hasAddress(page, "edition", "bedrock");
  await hasAddress(page, "simulation-distance", "6");
});

test("Stop ends the work on biomes too, and an export then says that it is partial", async (t) => {
  const keys = { command: "farm", seed: 1, "game-version": "1.21", best: 100_000, radius: 300 };
  const page = await visit(t, keys);
  assert.equal(await outcome(page), "too-long");
  await page.getByRole("button", { name: "Search here anyway" }).click();
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  await page.locator("#stop").click();
  assert.equal(await outcome(page), "stopped");
  const first = page.locator("#results li").first();
  await first.getByText("Export").click();
  assert.match(String(await saved(page, first.getByRole("button", { name: "Xaero's" }))), /partial/);
});

test("at 360 pixels nothing overflows, each field has a label, and a finger moves the map", async (t) => {
  const page = await visit(
    t,
    { seed: "-2853053550559363641" },
    { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
  );
  for (const name of ["Farm", "Pattern", "Largest", "Seed"]) {
    await page.getByRole("radio", { name }).tap();
    assert.ok(
      await page.evaluate(() =>
        [document.body, document.querySelector("#panel")].every((part) => part.scrollWidth <= 360),
      ),
    );
  }
  assert.ok(
    await page.evaluate(() =>
      [...document.querySelectorAll("input:not([hidden]), select, textarea")].every(
        (field) => field.labels.length > 0,
      ),
    ),
  );
  const touch = await page.context().newCDPSession(page);
  for (const [type, x] of [
    ["touchStart", 250],
    ["touchMove", 220],
    ["touchMove", 150],
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 200 }] : [] });
  }
  await page.waitForFunction(() => /view=[1-9]\d+,/.test(location.hash));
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
