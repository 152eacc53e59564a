// A worker: one engine, which answers calls in the order in which they come.
import load, { type Exports } from "engine-loader";

import type { Message, Note } from "./protocol";

function call(engine: Exports, { json, bytes }: Message): Message {
  const pieces = [new TextEncoder().encode(`${json}\0`), ...bytes];
  let at = engine._slimelab_buffer(pieces.reduce((size, piece) => size + piece.length, 0));
  for (const piece of pieces) {
    engine.HEAPU8.set(piece, at);
    at += piece.length;
  }
  const size = engine._slimelab_call();
  const start = engine._slimelab_buffer(size);
  const reply = engine.HEAPU8.subarray(start, start + size);
  const end = reply.indexOf(0);
  return { json: new TextDecoder().decode(reply.subarray(0, end)), bytes: [reply.slice(end + 1)] };
}

onmessage = (first: MessageEvent<ArrayBuffer>) => {
  const engine = load({ wasmBinary: first.data });
  onmessage = async ({ data }: MessageEvent<Message>) => {
    try {
      postMessage(call(await engine, data));
    } catch (error) {
      const cause = [{ text: `the engine failed: ${String(error)}`, key: "", words: "" }];
      const note: Note = { isWarning: false, key: "", source: "", line: 0, cause, remedy: [] };
      postMessage({ json: JSON.stringify({ error: note }), bytes: [] });
    }
  };
};
