// A worker: one engine, which answers calls in the order in which they come.
import load, { type Exports } from "engine-loader";

import { Card } from "./card";
import type { Launch, Message, Note } from "./protocol";

let card: Promise<Card> | undefined;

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

/** The reply to a call, after any launches on the GPU that it needs. */
async function answer(engine: Exports, message: Message): Promise<Message> {
  let reply = call(engine, message);
  while (/^\{\s*"launch":/.test(reply.json)) {
    const { launch } = JSON.parse(reply.json) as { launch: Launch };
    card ??= Card.open();
    const { words, ...outcome } = await (await card).carryOut(launch, reply.bytes[0] ?? new Uint8Array());
    reply = call(engine, { json: JSON.stringify({ call: "launched", ...outcome }), bytes: [words] });
  }
  return reply;
}

function failure(error: unknown): Message {
  card = undefined;
  const cause = [{ text: `the engine failed: ${String(error)}`, key: "", words: "" }];
  const note: Note = { isWarning: false, key: "", source: "", line: 0, cause, remedy: [] };
  return { json: JSON.stringify({ error: note }), bytes: [] };
}

onmessage = (first: MessageEvent<ArrayBuffer>) => {
  const engine = load({ wasmBinary: first.data });
  let turn = Promise.resolve();
  onmessage = ({ data }: MessageEvent<Message>) => {
    turn = turn
      .then(async () => answer(await engine, data))
      .catch(failure)
      .then((reply) => {
        postMessage(reply);
      });
  };
};
