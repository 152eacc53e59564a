// A seeded random walk through the page. After each action, its address must give the same page
// anew, and every field must hold what was last typed into it.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  dice,
  field,
  hasStarted,
  openTab,
  pixelOf,
  settled,
  SLOWLY,
  TWENTY_CHUNKS,
  visitor,
} from "./browser.mjs";

const ACTIONS = Number(process.env.WALK_ACTIONS ?? 200);
const SEED = Number(process.env.WALK_SEED ?? 30);

// A small map has few tiles to paint, and small searches keep the walk quick.
const SCREEN = { viewport: { width: 760, height: 500 } };
const START = {
  ...{ seed: "1", "radius-blocks": "500", view: "0,0,0" },
  ...{ "find.radius-blocks": "2000", "largest.radius-blocks": "2000" },
};

const TEXTS = {
  seed: ["1", "-4172144997902289642", "é &=#+;", "5..7", "1.2E+18", "Seed: [9]", ""],
  "slime-salt": ["5", "salt", "", ""],
  "center-block": ["1203,-338", "X 1,203  Z -338", "-40 64 90", "nowhere", ""],
  "radius-blocks": ["100", "1,000", "400", "far"],
  best: ["1", "3", "0", ""],
  pattern: ["2x2", "#.#/?#?", "8 x 1", "!", "3x1"],
  nearest: ["2", "30"],
  mismatches: ["1", "0", ""],
  "min-side": ["2", ""],
  chunks: ["3,-7; 5 6", "[[1,2]]", "oops", "1,2\n# a note", TWENTY_CHUNKS.slice(0, 19).join("; ")],
  "go-to": ["100, -200", "XYZ: -500.5 / 64 / 77.1", "there"],
};
const SHARED = [
  "seed",
  "slime-salt",
  "edition",
  "game-version",
  "large-biomes",
  "center-block",
  "go-to",
];

/** Runs in the page: all that a player sees of its fields, its map and its answer. */
function sight() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) =>
    all(selector)
      .map((one) => one.textContent)
      .join("|");
  const valueOf = (one) => (one.type === "checkbox" ? one.checked : one.value);
  const paint = (tile) => {
    const pixels = new Uint32Array(tile.getContext("2d").getImageData(0, 0, 256, 256).data.buffer);
    return pixels.reduce((sum, pixel) => (31 * sum + pixel) | 0, 0);
  };
  const map = document.querySelector("#map").getBoundingClientRect();
  const [x, y] = [map.x + map.width / 2 + 5, map.y + map.height / 2 + 5];
  const isInMiddle = (tile) => {
    const box = tile.getBoundingClientRect();
    return box.left <= x && x < box.right && box.top <= y && y < box.bottom;
  };
  const marker = document.querySelector(".player").getBoundingClientRect();
  return {
    tab: document.querySelector("#tabs :checked").value,
    fields: Object.fromEntries(
      all("[name]:is(input:not([type=radio]), select, textarea)").map((one) => [
        one.name,
        valueOf(one),
      ]),
    ),
    tiles: all("#map canvas").filter(isInMiddle).map(paint).sort(),
    marks: all("#map path")
      .map((path) => path.classList[0])
      .sort()
      .join(),
    marker: [marker.x, marker.y],
    score: text("#score"),
    messages: text("#world-notes, #form-error, #tally"),
    state: document.querySelector("#status").dataset.state,
    answer: text("#status-text, #asked strong, #command, #results .place"),
  };
}

function actionsOn(page, { below, oneOf }, typed) {
  const shown = (selector) => page.locator(`${selector}:visible:enabled`);
  const anyOf = async (locator) => {
    const count = await locator.count();
    return count === 0 ? undefined : locator.nth(below(count));
  };
  const nameOf = async (control) => control.getAttribute("name");
  const onMap = async (how) => {
    await page.mouse[how](...(await pixelOf(page, below(200) - 100, below(200) - 100)), SLOWLY);
    if (how === "dblclick") await page.locator(".leaflet-zoom-anim").waitFor({ state: "detached" });
    typed.forget("chunks");
  };
  const type = async () => {
    const control = await anyOf(
      shown(`:is(${Object.keys(TEXTS).map((key) => `[name="${key}"]`)})`),
    );
    const [key, text] = [await nameOf(control), oneOf(...TEXTS[await nameOf(control)])];
    await control.fill(text);
    if (key === "go-to") await control.press("Enter");
    typed.note(key, text);
  };
  const search = () => page.locator("button.primary").click(SLOWLY);
  const tab = () => openTab(page, oneOf("Farm", "Pattern", "Largest", "Seed"));
  return [
    ...[type, type, type, type, search, search, search, search, tab, tab],
    async function choose() {
      const control = await anyOf(shown("select"));
      const [value] = await control.selectOption({
        index: below(2) * below(await control.locator("option").count()),
      });
      typed.note(await nameOf(control), value);
    },
    async function tick() {
      const control = await anyOf(
        shown(":is([name=orientations], [name=large-biomes], [name=show-seed])"),
      );
      const wasChecked = await control.isChecked().catch(() => undefined);
      await control.click(SLOWLY);
      typed.note(await nameOf(control), !wasChecked);
    },
    async function pickRow() {
      const row = await anyOf(page.locator("#results li:nth-child(-n+3) .place"));
      await row?.click(SLOWLY);
      if (await row?.evaluate((one) => one.closest("#candidates") !== null))
        typed.forget("seed", "show-seed");
    },
    async function draw() {
      await (await anyOf(page.locator("#grid button")))?.click(SLOWLY);
      typed.forget("pattern");
    },
    function clickMap() {
      return onMap(oneOf("click", "click", "dblclick"));
    },
    async function zoomOut() {
      await page.locator("#map").press("-");
      await page.waitForTimeout(50);
      await page.locator(".leaflet-zoom-anim").waitFor({ state: "detached" });
    },
  ];
}

/** What has been typed into each field, by its tab. */
class Typed {
  tab = "farm";
  texts = new Map();

  idOf = (key) => (SHARED.includes(key) ? key : `${this.tab}.${key}`);
  note = (key, value) => this.texts.set(this.idOf(key), value);
  forget = (...keys) => keys.forEach((key) => this.texts.delete(this.idOf(key)));

  /** A field that is seen for the first time, or after a click that fills it, is taken as it is. */
  check({ tab, fields }, when) {
    this.tab = tab;
    for (const [key, value] of Object.entries(fields)) {
      if (!this.texts.has(this.idOf(key))) this.note(key, value);
      assert.equal(value, this.texts.get(this.idOf(key)), `${key} has changed by itself ${when}`);
    }
  }
}

const visit = await visitor();

test(`a walk of ${ACTIONS} actions`, async (t) => {
  const page = await visit(t, START, SCREEN);
  const twin = await visit(t, START, SCREEN);
  await page.getByText("Servers and world types").click(SLOWLY);
  await field(page, "slime-salt").waitFor();
  const [random, typed] = [dice(SEED), new Typed()];
  const actions = actionsOn(page, random, typed);
  const states = new Set();
  for (let step = 1; step <= ACTIONS; ++step) {
    const action = random.oneOf(...actions);
    await action();
    await settled(page);
    const seen = await page.evaluate(sight);
    typed.check(seen, `in step ${step}, ${action.name}`);
    states.add(`${seen.tab} ${seen.state}`);

    // The twin is reloaded, so that the walk goes on with whatever the page has gathered.
    let [address, anew] = [];
    while (address !== page.url()) {
      address = page.url();
      await twin.evaluate((address) => history.replaceState(null, "", address), address);
      await twin.reload();
      await hasStarted(twin);
      await settled(twin);
      anew = await twin.evaluate(sight);
      if (JSON.stringify(anew) !== JSON.stringify(seen)) await page.waitForTimeout(1000); // for a late write
    }
    const isOff = anew.marker.some((pixel, i) => Math.abs(pixel - seen.marker[i]) > 3);
    assert.deepEqual(
      isOff ? anew : { ...anew, marker: seen.marker },
      seen,
      `step ${step}, ${action.name}: ${address}`,
    );
  }
  t.diagnostic([...states].sort().join(", "));
  for (const tab of ["farm", "find", "largest", "recover"])
    assert.ok(states.has(`${tab} done`), tab);
});
