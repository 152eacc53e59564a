// The page speaks of its fields by their labels, and of numbers as a player writes them.
import assert from "node:assert/strict";
import { test } from "node:test";

import { follow, hasText, program, settled, TWENTY_CHUNKS, visitor } from "./browser.mjs";

const visit = await visitor();

const keysOf = (command) =>
  [...program([command, "--help"]).matchAll(/^ +--([a-z0-9-]+)/gm)].map(([, key]) => key);
const BASES = {
  farm: { seed: 1, "radius-blocks": 50 },
  find: { seed: 1, "radius-blocks": 50, pattern: "2x2" },
  largest: { seed: 1, "radius-blocks": 50, largest: "rectangle" },
  recover: { chunks: "1,2" },
};
const KEYS = new Set(Object.keys(BASES).flatMap(keysOf));

// These keys are plain words too. The first test sees to it that none stands for its field.
const WORDS =
  `seed world biome edition best nearest pattern chunks floors stand fewest frontier count
  height width name out save export scanner device option sample tile format`.split(/\s+/);
const JARGON = [
  new RegExp(`(?<![\\w-])(${[...KEYS].filter((key) => !WORDS.includes(key)).join("|")})(?![\\w-])`),
  /--[a-z]|`|\uFDD0|\uFDD1|undefined|NaN/,
  /\de[+-]?\d/,
  /(?<![\d,.])1 (block|chunk|hit|row|second|seed|site)s/,
];

/** All of the page's own text: without the offered command, labels, and what it quotes of the user. */
async function textOf(page) {
  await settled(page);
  const text = await page.evaluate(() => {
    const copy = document.querySelector("#panel").cloneNode(true);
    for (const part of copy.querySelectorAll("#command, label, noscript")) part.remove();
    for (const part of copy.querySelectorAll("p, li, span, strong")) part.append(" ");
    return copy.textContent;
  });
  return text.replaceAll(/“[^”]*”|(?<!\w)'[^']*'/g, "_");
}

async function check(page, keys) {
  await follow(page, keys);
  const text = await textOf(page);
  for (const jargon of JARGON)
    assert.equal(jargon.exec(text)?.[0], undefined, `${JSON.stringify(keys)}: ${text}`);
  return text;
}

test("a bad value of any key is blamed on its field's label", async (t) => {
  const page = await visit(t, { seed: 1 });
  const tried = new Set();
  for (const [command, base] of Object.entries(BASES)) {
    for (const key of keysOf(command).filter((key) => !tried.has(key))) {
      tried.add(key);
      const text = await check(page, { command, ...base, [key]: "!" });
      assert.doesNotMatch(text, new RegExp(`\\b${key} (must|cannot be|takes|shapes|belongs)`, "i"));
    }
  }
  assert.ok(tried.size > 50);
});

test("no clash, warning or answer has a key, a flag or an exponent in it", async (t) => {
  const page = await visit(t, { seed: 1 });
  const chunks = (count) => TWENTY_CHUNKS.slice(0, count).join(";");
  for (const [command, keys] of [
    ["farm", { "game-version": "1.21" }],
    ["farm", { "game-version": "1.21", mask: "chunks" }],
    ["farm", { "game-version": "1.12", "radius-blocks": 16 }],
    ["farm", { "spawn-range": 4, mask: "blocks" }],
    ["farm", { mask: "1x1" }],
    ["farm", { mask: "chunks", inner: 5 }],
    ["farm", { mask: "chunks", stand: 5 }],
    ["farm", { inner: 50, outer: 40 }],
    ["farm", { "at-least": 5, fewest: true }],
    ["farm", { "at-least": 90_000 }],
    ["farm", { frontier: true, "per-seed": true }],
    ["farm", { center: "1.5,2" }],
    ["farm", { center: "1 64 2" }],
    ["farm", { center: "1,2", "center-block": "1,2" }],
    ["farm", { "center-block": "40000000,0" }],
    ["farm", { "center-block": "40000000,0", world: true }],
    ["farm", { "radius-blocks": "1,50" }],
    ["farm", { "radius-blocks": "", x0: 1 }],
    ["farm", { seed: "", "all-slime": true }],
    ["farm", { seed: "level.dat" }],
    ["farm", { seed: "all" }],
    ["farm", { scanner: "hunt" }],
    ["find", { n: 2 }],
    ["find", { pattern: "8x8" }],
    ["find", { "per-seed": true }],
    ["find", { pattern: "#", world: true }],
    ["recover", { edition: "bedrock" }],
    ["recover", { chunks: chunks(2) }],
    ["recover", { chunks: chunks(16), mismatches: 0, "slime-salt": 1 }],
    ["recover", { chunks: chunks(19), mismatches: 0 }],
    ["recover", { chunks: chunks(19), "radius-blocks": 9000 }],
  ])
    await check(page, { command, ...BASES[command], ...keys });
});

test("a remedy names a field of the page, or is left out", async (t) => {
  const page = await visit(t, { seed: "1" });
  await follow(page, { command: "farm", edition: "bedrock", "simulation-distance": 5 });
  await hasText(page, "#form-error", "Give one of those as “No spawns beyond”.");
  await follow(page, { command: "farm", edition: "bedrock", mask: "spawn" });
  await hasText(page, "#form-error", "For Bedrock, give “Count” as “Blocks of one floor”.");
  await follow(page, { command: "farm", seed: "level.dat" });
  await hasText(page, "#form-error", /looks like the path of a save\.$/);
});
