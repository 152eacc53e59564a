// The page starts, searches and exports in Firefox and in WebKit, the engine of Safari. They are the
// system's own builds, which Playwright cannot drive, so these tests speak WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Builder, By, Key, until } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

import { PAGE, PATIENCE_MS, program, TWENTY_CHUNKS } from "./browser.mjs";

const SEED = "-4172144997902289642";

/** The browser keeps its files in `home`. Both end with the test. */
async function drive(t, { driver, capabilities, needsScreen }) {
  const home = mkdtempSync(join(tmpdir(), "slimelab-"));
  const ends = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
  t.after(async () => {
    for (const end of ends.reverse()) await end();
  });
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, NO_AT_BRIDGE: "1" };
  if (needsScreen) {
    const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"]);
    ends.push(() => screen.kill());
    env.DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
  }
  const port = await findFreePort();
  const service = new DriverService(driver, {
    loopback: true,
    port,
    args: [`--port=${port}`],
    env,
  });
  ends.push(() => service.kill());
  const url = await service.start(PATIENCE_MS);
  const browser = await new Builder().usingServer(url).withCapabilities(capabilities).build();
  ends.push(() => browser.quit());
  return { browser, home };
}

const BROWSERS = {
  Firefox: {
    driver: "geckodriver",
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { args: ["-headless"], prefs: { "network.dns.disabled": true } },
    },
  },
  WebKit: {
    driver: "WebKitWebDriver",
    capabilities: { browserName: "MiniBrowser" },
    needsScreen: true,
  },
};

/** Runs in the page. A driver cannot answer a dialog that asks where to save, so this keeps the file. */
function catchDownloads() {
  const blobs = new Map();
  const urlOf = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const url = urlOf(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = async function () {
    window.caught = { name: this.download, text: await blobs.get(this.href).text() };
  };
}

for (const [name, kind] of Object.entries(BROWSERS)) {
  test(`the page starts, searches and exports in ${name}`, async (t) => {
    const { browser, home } = await drive(t, kind);
    const find = (selector) => browser.wait(until.elementLocated(By.css(selector)), PATIENCE_MS);
    const shows = async (selector, text) =>
      browser.wait(until.elementTextContains(await find(selector), text), PATIENCE_MS);
    const click = async (selector) => {
      const origin = await find(selector);
      await browser.executeScript((one) => one.scrollIntoView({ block: "center" }), origin);
      await browser.actions().move({ origin }).press().pause(100).release().perform();
    };
    const saved = async (selector) => {
      await browser.executeScript(() => (window.caught = null));
      await click(selector);
      return browser.wait(() => browser.executeScript(() => window.caught), PATIENCE_MS);
    };

    await browser.get(String(PAGE));
    await browser.executeScript(catchDownloads);
    await shows("#score", "score");
    await shows("form .estimate", "Takes"); // needs exceptions to be caught: see host/web/pad-calls.mjs
    await find(".biome-layer .leaflet-tile-loaded[data-biomes]");
    await (
      await find("[name=seed]")
    ).sendKeys(Key.END, Key.BACK_SPACE.repeat("Glacier".length), SEED);
    await click("button.primary");
    await find("#status[data-state=done]");
    const words = ["farm", `--seed=${SEED}`, "--game-version=1.21"];
    const csv = program([...words, "--format=csv", "--export=sites.txt"], home);
    assert.deepEqual(await saved("#save-csv"), {
      name: `slime-farm-seed${SEED}-list.csv`,
      text: csv,
    });
    const waypoints = await saved("#list-exports .export + .export button");
    assert.equal(waypoints.text, readFileSync(join(home, "sites.txt"), "utf8"));
    await click("#results .copy");
    await shows("#results .copy", "Copied");

    await click("#tabs [value=recover]");
    await (await find("[name=chunks]")).sendKeys(TWENTY_CHUNKS.join(";"));
    await click("button.primary");
    await shows("#status-text", "19,137 seeds fit");
    await browser.wait(until.urlContains("command=recover"), PATIENCE_MS);
    await browser.navigate().refresh();
    await shows("#status-text", "19,137 seeds fit");
  });
}
