// The page's answers are the program's, byte for byte.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";

import {
  csvOf,
  dice,
  follow,
  launch,
  open,
  program,
  rowsOf,
  saved,
  TWENTY_CHUNKS,
  wordsFor,
} from "./browser.mjs";

const browser = await launch();
const page = await open(browser);
const folder = mkdtempSync(join(tmpdir(), "slimelab-"));

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(page.faults, []);
});

/** Returns the rows, as lists of text. */
async function ask(keys, words = wordsFor(keys)) {
  const said = JSON.stringify(keys);
  assert.equal(
    await follow(page, keys),
    "done",
    `${said}: ${await page.locator(".error").allTextContents()}`,
  );
  const csv = await csvOf(page);
  assert.equal(csv, program([...words, "--device=cpu", "--format=csv"], folder), said);
  return rowsOf(csv);
}

const places = (rows) => rows.map((row) => row.slice(1, 4).map(Number));

const known = (name) =>
  rowsOf(readFileSync(new URL(`../answers/${name}`, import.meta.url), "utf8"));

test("known patterns", async () => {
  const square = { command: "find", seed: "0", x0: -500, z0: -500, width: 1000, height: 1000 };
  for (const [pattern, hits] of [
    ["#", 99_994],
    ["2x2", 104],
    ["?#?/###/?#?", 13],
    ["##./.##/..#", 11],
  ]) {
    assert.equal((await ask({ ...square, pattern })).length, hits);
  }
  const edge = { x0: 2147483000, z0: -2147483648, width: 647, height: 600 };
  assert.equal((await ask({ command: "find", seed: "-1", pattern: "2x2", ...edge })).length, 44);
  const far = await ask({
    command: "find",
    seed: "-3558144527798569323",
    pattern: "2x2",
    radius: 100,
  });
  assert.deepEqual(far[0].slice(0, 3), ["-3558144527798569323", "-62", "-47"]);
  const redrawn = {
    command: "find",
    seed: "268691449327978",
    pattern: "4x3",
    center: "385000,-320000",
    radius: 70_000,
  };
  assert.deepEqual(places(await ask(redrawn)), [[385045, -320008, 12]]);
  const world = await ask({ command: "find", seed: "61692151016558", pattern: "5x5", world: true });
  assert.deepEqual(places(world), [[51069, 419124, 25]]);
  assert.equal(
    (await ask({ command: "find", seed: "all", pattern: "4x4", center: "325,-533", radius: 0 }))
      .length,
    46,
  );
});

test("known farms", async () => {
  const farm = { command: "farm", seed: "-2152535657050944081" };
  assert.deepEqual(places(await ask({ ...farm, best: 2 })), [
    [949, -923, 10789],
    [-623, -701, 10261],
  ]);
  assert.deepEqual(places(await ask({ ...farm, mask: "chunks", fewest: true, best: 1 })), [
    [-222, 531, 3],
  ]);
  const square = { x0: -20000, z0: -20000, width: 40000, height: 40000 };
  const ring = await ask({
    command: "farm",
    seed: "0",
    mask: "chunks",
    "at-least": 45,
    "all-positions": true,
    ...square,
  });
  assert.equal(ring.length, known("ring-seed0-at-least-45.csv").length);
});

test("frontiers, and the best of each seed", async () => {
  for (const keys of [
    { command: "farm", seed: 3, frontier: true, radius: 4000 },
    { command: "farm", seed: 3, frontier: true, "game-version": "1.21", "center-block": "900,-70" },
    { command: "farm", seed: "1..40", "per-seed": true, best: 2, radius: 300 },
    { command: "find", seed: "1..40", "per-seed": true, nearest: 2, pattern: "3x2" },
    { command: "largest", largest: "group", seed: "1..9", "per-seed": true, radius: 900 },
  ])
    assert.ok((await ask(keys)).length > 10);
});

test("known shapes", async () => {
  for (const largest of ["group", "rectangle"]) {
    const rows = await ask({
      command: "largest",
      largest,
      seed: "61692151016558",
      radius: 20000,
      best: 20,
    });
    const wanted = known("largest-seed61692151016558-radius20000.csv").filter(
      ([kind]) => kind === largest,
    );
    assert.deepEqual(
      rows.map((row) => row.slice(1)),
      wanted.map((row) => row.slice(1)),
    );
  }
});

function recover(chunks, rule = {}) {
  writeFileSync(join(folder, "chunks.txt"), chunks.join("\n"));
  return ask(
    { command: "recover", chunks: chunks.join(";"), ...rule },
    wordsFor({ command: "recover", chunks: "chunks.txt", ...rule }),
  );
}

test("a seed from twenty chunks, of which one is wrong", async () => {
  const rows = await recover(TWENTY_CHUNKS);
  assert.equal(new Set(rows.map(([seed]) => seed)).size, 19137);
  assert.ok(rows.some((row) => row[2] === "-4172144997902289642"));
});

test("seeded random questions of each kind", async () => {
  const { bits, below, oneOf } = dice(20);
  let rows = 0;
  for (let round = 0; round < 36; ++round) {
    const seed = oneOf(String(bits()), String(bits()), "é史 &=#+", `${round}..${round + 2}`);
    const world = oneOf(
      { seed },
      { seed },
      { seed, "slime-salt": -below(1e9) },
      { edition: "bedrock" },
    );
    const region = {
      "center-block": `${below(2e7) - 1e7},${below(2e5) - 1e5}`,
      radius: 1 + below(400),
    };
    const versions = world.edition
      ? [{}]
      : [{}, { "game-version": oneOf("1.18", "1.21.4", "26.2"), best: 2 }];
    const goal = [
      {
        command: "find",
        pattern: oneOf("2x2", "#.#/?#?", "3x1", "..../...."),
        ...oneOf(
          { nearest: 1 + below(40) },
          { nearest: 9, orientations: "all" },
          { nearest: 5, mismatches: 1 },
        ),
      },
      {
        command: "farm",
        ...oneOf(
          { mask: "chunks", fewest: true },
          { mask: "disc:3" },
          { outer: 64 },
          ...versions,
          ...versions,
        ),
      },
      {
        command: "largest",
        best: 1 + below(30),
        ...oneOf({ largest: "group" }, { largest: "rectangle", "min-side": 1 + below(2) }),
      },
    ][round % 3];
    rows += (await ask({ ...world, ...region, ...goal })).length;
  }
  assert.ok(rows > 300);

  for (let round = 0; round < 2; ++round) {
    const seed = BigInt.asUintN(48, bits());
    const seen = program(
      ["find", `--seed=${seed}`, "--pattern=#", "--radius=40", "--format=csv"],
      folder,
    )
      .trim()
      .split("\n")
      .slice(1);
    const chunks = new Set(
      Array.from({ length: 22 }, () =>
        oneOf(...seen)
          .split(",")
          .slice(1, 3)
          .join(),
      ),
    );
    assert.ok((await recover([...chunks])).some(([found]) => found === String(seed)));
  }
});

test("the exports are the program's", async () => {
  const keys = { command: "farm", seed: "Glacier", "game-version": "1.21", radius: 60, best: 2 };
  const [x, z] = (await ask(keys))[0].slice(4, 6);
  const first = page.locator("#results li").first();
  await first.getByText("Export this one").click();
  const labels = {
    txt: "Xaero's",
    points: "VoxelMap",
    mcfunction: "Commands",
    csv: "Chunk list",
    svg: "SVG",
    png: "PNG",
  };
  program(
    [...wordsFor(keys), ...Object.keys(labels).map((ending) => `--export=site.${ending}`)],
    folder,
  );
  for (const [ending, label] of Object.entries(labels)) {
    const bytes = await saved(page, page.getByRole("button", { name: label }).first());
    const subject = ["txt", "points"].includes(ending) ? "waypoints" : `x${x}-z${z}`;
    assert.equal(bytes.name, `slime-farm-seed1772835215-${subject}.${ending}`);
    assert.ok(bytes.equals(readFileSync(join(folder, `site.${ending}`))), ending);
  }
  const schematic = gunzipSync(
    await saved(page, first.getByRole("button", { name: "Litematica" })),
  );
  assert.match(await first.textContent(), /Put it in \.minecraft\/schematics/);
  assert.ok(schematic.includes("minecraft:smooth_stone"));
});
