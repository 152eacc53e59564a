// Works round a fault in the WebAssembly interpreter of WebKitGTK 2.50. If an indirect call throws,
// it looks for the handler of the instruction after the call. So it misses that of a `try` which
// ends with the call, and takes that of one which follows it.
//
// This puts each such call into a loop of its own, which never repeats. The instruction after the
// call is then the loop's `end`, which has the call's handler.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const FEATURES = [
  ...["simd", "exception-handling", "bulk-memory", "sign-ext"],
  ...["nontrapping-float-to-int", "mutable-globals", "multivalue", "reference-types"],
].map((feature) => `--enable-${feature}`);

function binaryen(tool, words, input) {
  const root = execFileSync("em-config", ["BINARYEN_ROOT"], { encoding: "utf8" }).trim();
  return execFileSync(join(root, "bin", tool), [...FEATURES, ...words], {
    input,
    maxBuffer: 2 ** 29,
  });
}

/** The module in that file, with its calls padded. */
export function withPaddedCalls(file) {
  const results = new Map();
  const open = []; // the lines that will close the calls which have begun
  const padded = (line) => {
    const [, type, result = ""] = /^ \(type (\S+) \(func.*?(\(result .*\))?\)\)$/.exec(line) ?? [];
    if (type) results.set(type, result);
    if (line === open.at(-1)) return `${open.pop()})`;
    const [, indent, called] = /^( +)\(call_indirect .*\(type (\S+)\)$/.exec(line) ?? [];
    if (!called) return line;
    open.push(`${indent})`);
    return `(loop ${results.get(called)}${line}`;
  };
  const text = String(binaryen("wasm-dis", [file]))
    .split("\n")
    .map(padded)
    .join("\n");
  if (/^ +\(call_indirect/m.test(text))
    throw new Error("this Binaryen writes calls in another form");
  return binaryen("wasm-as", ["-", "--output=-"], text);
}
