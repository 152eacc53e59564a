// The engine, in a worker that starts with its first call.
import { unpacked } from "../files";
import type { Bytes, Calls, Message, Note } from "./protocol";

const code = unpacked("engine").arrayBuffer();
const script = unpacked("worker")
  .text()
  .then((text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" })));

/** What a call ends with if its engine is stopped. */
export class Stopped extends Error {}

/** What a call ends with if the engine cannot answer it. */
export class Refused extends Error {
  constructor(readonly note: Note) {
    super();
  }
}

export type Reply<Name extends keyof Calls> = Calls[Name][1] & { bytes: Bytes };

export class Engine {
  private worker: Promise<Worker> | undefined;
  private waiting: { resolve: (reply: Message) => void; reject: (error: Error) => void }[] = [];

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  async call<Name extends keyof Calls>(
    name: Name,
    fields: Calls[Name][0],
    bytes: Bytes[] = [],
  ): Promise<Reply<Name>> {
    const reply = await new Promise<Message>((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.start().then((worker) => {
        worker.postMessage({ json: JSON.stringify({ call: name, ...fields }), bytes });
      }, reject);
    });
    const answered = JSON.parse(reply.json) as Calls[Name][1] & { error?: Note };
    if (answered.error !== undefined) throw new Refused(answered.error);
    return { ...answered, bytes: reply.bytes[0] ?? new Uint8Array() };
  }

  start(): Promise<Worker> {
    const waiting = this.waiting;
    this.worker ??= Promise.all([script, code]).then(([url, bytes]) => {
      const worker = new Worker(url);
      worker.onmessage = ({ data }: MessageEvent<Message>) => waiting.shift()?.resolve(data);
      worker.postMessage(bytes);
      return worker;
    });
    return this.worker;
  }

  /** Ends the calls that are under way at once. */
  stop(): void {
    if (!this.isBusy) return;
    void this.worker?.then((worker) => {
      worker.terminate();
    });
    for (const { reject } of this.waiting.splice(0)) reject(new Stopped());
    this.worker = undefined;
    this.waiting = [];
  }
}

/** Estimates and leads searches, and makes exports. */
export const clerk = new Engine();

/** Reads fields and scores the marker, which must not wait for a search. */
export const reader = new Engine();

/** Draws the map. */
export const painter = new Engine();
