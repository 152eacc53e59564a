// The web page's figures in docs/performance.md. After `./dev test-web`: node experiments/bench-web.mjs
// With --wide it times the small questions of questions.txt.
import { readFileSync, statSync } from "node:fs";

import { follow, hasMap, launch, open, PAGE, program } from "../tests/web/browser.mjs";

const TURNS = 5;
const browser = await launch();

async function report(name, unit, measure) {
  const figures = [];
  for (let turn = 0; turn < TURNS; ++turn) figures.push(await measure());
  figures.sort((a, b) => a - b);
  const [least, median, most] = [0, TURNS >> 1, TURNS - 1].map((i) => figures[i].toPrecision(3));
  console.log(`${name}: ${median} ${unit} (${least} to ${most})`);
}

/** Each figure comes from a page that has just been opened. */
async function onNewPage(keys, measure) {
  const page = await open(browser, keys);
  await hasMap(page);
  const figure = await measure(page);
  await page.context().close();
  return figure;
}

function searchSeconds(keys) {
  return onNewPage({ seed: keys.seed ?? 0 }, async (page) => {
    const began = performance.now();
    if ((await follow(page, keys)) !== "done") throw new Error("the search did not end");
    return (performance.now() - began) / 1000;
  });
}

/** The keys of a line of questions.txt. */
function keysOf(question) {
  const [first, ...pairs] = question.split(" ");
  const [command, largest] = first.split("-");
  const keys = Object.fromEntries(pairs.map((pair) => pair.split("=")));
  return { command, ...(largest && { largest }), ...keys };
}

if (process.argv.includes("--wide")) {
  const text = readFileSync(new URL("questions.txt", import.meta.url), "utf8");
  for (const paragraph of text.split("[small]\n")[1].split("\n[")[0].trim().split("\n\n")) {
    let first;
    for (const question of paragraph.split("\n")) {
      if (question.includes("count")) continue; // the page lists and ranks, but does not count
      const seconds = await searchSeconds(keysOf(question));
      first ??= seconds;
      console.log(`${seconds.toFixed(2)} s, ${(seconds / first).toFixed(1)}x: ${question}`);
    }
  }
  await browser.close();
  process.exit();
}

console.log(`the file: ${(statSync(PAGE).size / 1e6).toFixed(2)} MB`);
await report("from opening it to a whole map of slime chunks", "s", () =>
  onNewPage({}, (page) => page.evaluate(() => performance.now() / 1000)),
);

await report("and to its biomes", "s", () =>
  onNewPage({}, async (page) => {
    await hasMap(page, "biome");
    return page.evaluate(() => performance.now() / 1000);
  }),
);

const seed = "61692151016558";
await report("one thread of density, against native direct on a 5x5", "times", async () => {
  const race = program([
    "find",
    `--seed=${seed}`,
    "-n5",
    "--radius=8192",
    "--scanner=direct",
    "--threads=1",
    "--device=cpu",
    "--format=json",
  ]);
  const direct = 16385 ** 2 / JSON.parse(race).record.cases[0].results[0].samples[0].wall_seconds;
  const farm = {
    command: "farm",
    seed,
    mask: "chunks",
    "at-least": 45,
    "all-positions": true,
    radius: 20000,
    scanner: "density",
    threads: 1,
  };
  const density = 40001 ** 2 / (await searchSeconds(farm));
  console.log(`  ${(density / 1e9).toFixed(2)} G/s against ${(direct / 1e9).toFixed(3)} G/s`);
  return density / direct;
});
await report("the default farm search", "s", () => searchSeconds({ command: "farm", seed }));
await report("the same with biomes", "s", () =>
  searchSeconds({ command: "farm", seed, "game-version": "1.21" }),
);
await report("the 5x5 in a world", "s", () =>
  searchSeconds({ command: "find", seed, pattern: "5x5", world: true }),
);

const long = { command: "find", seed, pattern: "3x3", radius: 300_000 };
const isRunning = (page) =>
  page.waitForFunction(() => document.querySelector("progress")?.value > 0.01);
await report("a frame while panning during a search, 95th percentile", "ms", () =>
  onNewPage(long, async (page) => {
    await isRunning(page);
    await page.evaluate(() => {
      window.frameTimes = [];
      requestAnimationFrame(function note(time) {
        window.frameTimes.push(time);
        requestAnimationFrame(note);
      });
    });
    await page.mouse.move(1200, 700);
    await page.mouse.down();
    await page.mouse.move(450, 150, { steps: 100 });
    const times = await page.evaluate(() => window.frameTimes);
    const gaps = times
      .slice(1)
      .map((time, i) => time - times[i])
      .sort((a, b) => a - b);
    return gaps[Math.floor(0.95 * gaps.length)];
  }),
);
await report("from Stop to the partial answer", "s", () =>
  onNewPage(long, async (page) => {
    await isRunning(page);
    return page.evaluate(async () => {
      const began = performance.now();
      document.querySelector("#stop").click();
      while (document.querySelector("#status").dataset.state !== "stopped")
        await new Promise(requestAnimationFrame);
      return (performance.now() - began) / 1000;
    });
  }),
);
await browser.close();
