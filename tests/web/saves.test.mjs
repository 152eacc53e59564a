// A save's files, and a server's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  addressOf,
  csvOf,
  field,
  hasAddress,
  hasText,
  hasValue,
  program,
  search,
  visitor,
} from "./browser.mjs";

const visit = await visitor();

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
  const list = Buffer.concat([
    Buffer.from("PK\x01\x02\0\0"),
    ...about,
    Buffer.alloc(14),
    Buffer.from(name),
  ]);
  const end = [
    Buffer.from("PK\x05\x06"),
    numbers(0, 0x10001, list.length, file.length),
    Buffer.alloc(2),
  ];
  return Buffer.concat([file, list, ...end]);
}

const give = (page, name, content) =>
  page.locator("#save-file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });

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
  await give(page, "level.dat", levelFile(7n, "survival"));
  await hasAddress(page, "seed", "7");
  await give(
    page,
    "spigot.yml",
    "world-settings:\n  default:\n    mob-spawn-range: 6\n  survival:\n    seed-slime: 0x3039\n",
  );
  await hasAddress(page, "slime-salt", "12345");
  assert.equal(await search(page), "done");
  const flags = ["--seed=7", "--game-version=1.12", "--slime-salt=12345", "--spawn-range=6"];
  assert.equal(
    await csvOf(page),
    program(["farm", ...flags, "--center-block=-300,900", "--format=csv"]),
  );
  await give(
    page,
    "paper-world.yml",
    "entities:\n  spawning:\n    all-chunks-are-slime-chunks: true\n",
  );
  await hasText(page, "#score", "every chunk is a slime chunk");
  await give(page, "icon.png", [0x89, 0x50, 0x4e, 0x47]);
  await hasText(page, "#world-form .error", "not a save");
  await give(page, "Home.zip", zipOf("Home/level.dat", levelFile(9n)));
  await hasAddress(page, "seed", "9");
  await give(page, "server.properties", "server-portv6=19133\ntick-distance=6\n");
  await hasAddress(page, "edition", "bedrock");
  await hasAddress(page, "simulation-distance", "6");
});

test("a server's settings leave a typed seed, version and place as they are", async (t) => {
  const page = await visit(t);
  const salted = (salt) => `world-settings:\n  default:\n    seed-slime: ${salt}\n`;
  await field(page, "center-block").fill("11, 22");
  await give(page, "level.dat", levelFile(7n));
  await hasValue(page, "seed", "7");
  await field(page, "game-version").selectOption("1.20");
  await give(page, "spigot.yml", salted(5));
  await hasText(page, ".in-force", "Slime salt 5");
  await field(page, "seed").fill("8");
  await give(page, "spigot.yml", salted(6));
  await hasText(page, ".in-force", "Slime salt 6");
  const { seed, "game-version": version, around } = addressOf(page);
  assert.deepEqual([seed, version, around], ["8", "1.20", "11, 22"]);
  await give(page, "level.dat", levelFile(9n));
  await hasAddress(page, "slime-salt", null);

  // A file that could not be read has no bearing on the next.
  for (const [name, salt] of [
    ["paper.yml", 7],
    ["level.dat", 8],
  ]) {
    await give(page, name, "[");
    await page.locator("#world-notes.error").waitFor();
    await give(page, "spigot.yml", salted(salt));
    await hasText(page, ".in-force", `Slime salt ${salt}`);
  }
  await hasValue(page, "seed", "9");
});
