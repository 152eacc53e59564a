// The page on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";

import { field, hasText, search, visitor } from "./browser.mjs";

const visit = await visitor();

const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const WORLD = { seed: "-2853053550559363641", "game-version": "1.21" };

for (const [width, height] of [
  [360, 640],
  [640, 360],
]) {
  test(`at ${width} by ${height} pixels all fits, and each field has a label`, async (t) => {
    const page = await visit(t, WORLD, phone(width, height));
    const [map, key] = await Promise.all(
      ["#map", "#key"].map((one) => page.locator(one).boundingBox()),
    );
    assert.ok(map.height >= 280 && map.width >= 320);
    assert.ok(key.width * key.height < (map.width * map.height) / 30);
    assert.ok(await field(page, "seed").evaluate((seed) => seed.scrollWidth <= seed.clientWidth));
    for (const name of ["Pattern", "Largest", "Seed", "Farm"]) {
      await page.getByRole("radio", { name }).tap();
      if (name === "Pattern")
        assert.ok((await page.locator("#grid button").first().boundingBox()).width >= 40);
      assert.equal(await search(page), name === "Seed" ? "failed" : "done");
      const told = await page
        .locator(name === "Seed" ? "#form-error" : "#status-text")
        .boundingBox();
      assert.ok(told.y + told.height <= height, `the answer of ${name} is in sight`);
      const faults = await page.evaluate(() =>
        [
          ...[document.body, document.querySelector("#panel")].filter(
            (part) => part.scrollWidth > part.clientWidth,
          ),
          ...[...document.querySelectorAll("input:not([hidden]), select, textarea")].filter(
            (one) => one.labels.length === 0 && !one.ariaLabel,
          ),
        ].map((one) => one.name ?? one.tagName),
      );
      assert.deepEqual(faults, []);
    }
    await page.getByText("Key", { exact: true }).tap();
    await hasText(page, "#key li:visible", "slime chunk");
  });
}

test("a finger moves the map", async (t) => {
  const page = await visit(t, WORLD, phone(360, 640));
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
