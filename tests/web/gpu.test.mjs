// The page's scanners for WebGPU, on Chromium's software adapter.
import assert from "node:assert/strict";
import { test } from "node:test";

import { csvOf, follow, hasStarted, program, visitor, wordsFor } from "./browser.mjs";

const visit = await visitor(["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]);

/** Returns what the page says beside the answer. */
async function ask(page, keys, more = {}) {
  const ended = await follow(page, { ...keys, ...more });
  const said = await page.locator("#panel").textContent();
  assert.equal(ended, "done", said);
  assert.equal(await csvOf(page), program([...wordsFor(keys), "--device=cpu", "--format=csv"]));
  return said;
}

/** Runs in the page. Its adapter then passes for a real card, which has a fault from a launch on. */
function mockCard([fault, first]) {
  Object.defineProperty(GPUAdapter.prototype, "info", { value: { description: "Mock 9000" } });
  function inWorker(fault, first) {
    let launches = 0;
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      if (++launches >= first && fault === "lost") this.destroy();
      return createCommandEncoder.call(this);
    };
    const { getMappedRange } = GPUBuffer.prototype;
    GPUBuffer.prototype.getMappedRange = function (...range) {
      const words = new Uint32Array(getMappedRange.apply(this, range));
      if (launches >= first && fault === "wrong")
        for (let score = 7; score < words.length; score += 4) ++words[score];
      return words.buffer;
    };
  }
  window.Blob = class extends Blob {
    constructor(parts, options) {
      const isWorker = options?.type === "text/javascript";
      super(isWorker ? [`(${inWorker})("${fault}", ${first});`, ...parts] : parts, options);
    }
  };
}

async function withMock(t, fault, first) {
  const page = await visit(t);
  await page.addInitScript(mockCard, [fault, first]);
  await page.reload();
  await hasStarted(page);
  return page;
}

/** The CPU would take seconds for it. */
const LONG = { command: "farm", seed: "1", radius: 20000, threads: 1 };

test("the GPU's answers are the program's", async (t) => {
  const page = await visit(t);
  for (const keys of [
    { command: "farm", seed: "Glacier", radius: 500 },
    { command: "farm", seed: "1..20", radius: 40, "slime-salt": 5, mask: "chunks" },
    { command: "farm", edition: "bedrock", radius: 300 },
    { command: "find", seed: "-1", pattern: "#.#/?#?", radius: 300 },
    { command: "largest", largest: "group", seed: "7", radius: 1000 },
  ])
    assert.match(await ask(page, keys, { device: "webgpu" }), /Searched on the GPU/);
});

test("a software adapter is not used unasked", async (t) => {
  assert.doesNotMatch(await ask(await visit(t), LONG), /GPU/);
});

for (const [fault, first] of [
  ["wrong", 1],
  ["wrong", 4],
  ["lost", 1],
  ["lost", 4],
]) {
  test(`a card that is ${fault} from launch ${first} on leaves the answer right`, async (t) => {
    const page = await withMock(t, fault, first);
    assert.match(await ask(page, LONG), /The GPU failed \(.+\), so the search went on with the CPU/);
  });
}
