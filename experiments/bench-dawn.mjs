// Times the web page's own searches on a machine that has a GPU but no browser. Dawn, which is
// Chromium's WebGPU, comes from the npm package `webgpu`. After `./dev web`:
//
//   npm install --no-save webgpu
//   node experiments/bench-dawn.mjs ['command=farm&seed=7&radius=5000' ...]
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";
import * as threads from "node:worker_threads";

import { buildSync } from "esbuild";
import { create } from "webgpu";

const WHOLE_WORLDS = [
  "command=farm&seed=Glacier&world=true&mask=chunks&at-least=54",
  "command=farm&seed=Glacier&world=true",
  "command=largest&largest=group&seed=Glacier&world=true&best=1",
  "command=farm&edition=bedrock&world=true",
];

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** A Web Worker, as far as the page needs one. */
class Worker extends threads.Worker {
  constructor(url) {
    super(new URL(import.meta.url));
    this.script = fetch(url).then(async (reply) => super.postMessage(await reply.text()));
    this.on("message", (data) => this.onmessage({ data }));
  }

  postMessage(message) {
    void this.script.then(() => super.postMessage(message));
  }
}

function serveAsWorker({ parentPort }) {
  globalThis.postMessage = (message) => parentPort.postMessage(message);
  Object.assign(globalThis, { self: globalThis, location: { href: "" }, onmessage: null });
  parentPort.once("message", (script) => {
    runInThisContext(script);
    parentPort.on("message", (data) => globalThis.onmessage({ data }));
  });
}

async function timeSearches(addresses) {
  const page = readFileSync(inProject("build/web/slimelab.html"), "utf8");
  const getElementById = (id) => ({ textContent: page.match(`id="${id}"[^>]*>([^<]*)`)[1] });
  Object.assign(globalThis, { Worker, document: { getElementById } });
  const entryPoints = [inProject("host/web/page/engine/search.ts")];
  const [{ text }] = buildSync({ entryPoints, bundle: true, write: false, format: "esm" }).outputFiles;
  const { Search } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

  for (const address of addresses) {
    const keys = { ...Object.fromEntries(new URLSearchParams(address)), device: "webgpu" };
    const began = performance.now();
    const { answer } = await new Search(keys, () => {}).run();
    const seconds = (performance.now() - began) / 1000;
    console.log(`${seconds.toFixed(2)} s: ${address}\n  ${JSON.stringify(answer.rows[0])}`);
  }
  process.exit();
}

navigator.gpu = create([]);
if (threads.isMainThread) await timeSearches(process.argv.length > 2 ? process.argv.slice(2) : WHOLE_WORLDS);
else serveAsWorker(threads);
