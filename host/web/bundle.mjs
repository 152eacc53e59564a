// Puts the page, its worker and the engine into build/web/slimelab.html. `./dev web` runs it.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { withPaddedCalls } from "./pad-calls.mjs";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const text = (path) => readFileSync(inProject(path), "utf8");

function bundled(entry, options = {}) {
  return buildSync({
    entryPoints: [inProject(`host/web/page/${entry}`)],
    bundle: true,
    minify: true,
    write: false,
    target: ["es2022", "safari16.4"],
    loader: { ".png": "empty" },
    ...options,
  }).outputFiles[0].text;
}

function licences() {
  const packages = ["libboost-dev", "libfmt-dev", "libhwy-dev", "libmd-dev", "libstb-dev"];
  packages.push("libunistring-dev", "libxxhash-dev", "libyaml-cpp-dev", "nlohmann-json3-dev");
  const files = [...packages, "zlib1g-dev"].map((name) => [
    name,
    `/usr/share/doc/${name}/copyright`,
  ]);
  const modules = ["leaflet", "preact", "@preact/signals", "copy-to-clipboard"].map((name) => [
    name,
    inProject(`node_modules/${name}/LICENSE`),
  ]);
  return [...modules, ...files]
    .map(([name, file]) => `==== ${name}\n\n${existsSync(file) ? readFileSync(file, "utf8") : ""}`)
    .join("\n");
}

// Emscripten's loader is CommonJS, though this project's scripts are modules.
const loader = inProject("build/web/engine/engine.cjs");
copyFileSync(inProject("build/web/engine/engine.js"), loader);

const packed = (bytes) => gzipSync(bytes, { level: 9 }).toString("base64");
const parts = {
  style: bundled("style.css"),
  engine: packed(withPaddedCalls(inProject("build/web/engine/engine.wasm"))),
  worker: packed(bundled("engine/worker.ts", { alias: { "engine-loader": loader } })),
  licences: packed(licences()),
  script: bundled("main.tsx"),
};
const page = text("host/web/page/page.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
writeFileSync(inProject("build/web/slimelab.html"), page);
console.log(`Wrote build/web/slimelab.html, of ${(page.length / 1e6).toFixed(2)} MB.`);
