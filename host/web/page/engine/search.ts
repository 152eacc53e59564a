// Runs a search on a worker for each core. The clerk decides all (see replaying_runner.hpp),
// and this carries its batches to the others and their hits back.
import { clerk, Engine, Stopped } from "./engine";
import type { Answer, Asked, Batch, Bytes, DoneBatch, Keys, Orders } from "./protocol";

const MOST_THREADS = 32;

const engines: Engine[] = [];
let pace: string | undefined;

export function threadsFor(keys: Keys): number {
  const asked = Number(keys.threads);
  return Math.min(
    Number.isInteger(asked) && asked > 0 ? asked : navigator.hardwareConcurrency || 2,
    MOST_THREADS,
  );
}

export function asked(keys: Keys): Asked {
  return { keys, threads: threadsFor(keys), ...(pace === undefined ? {} : { pace }) };
}

/** Each starts with its first batch, unless warmUp() has come before. */
function teamOf(threads: number): Engine[] {
  while (engines.length < threads) engines.push(new Engine());
  return engines.slice(0, threads);
}

export function warmUp(threads: number): void {
  for (const engine of teamOf(threads)) void engine.start();
}

export class Search {
  /** A worker is here once for each batch that it can take: one to run, and one to wait. */
  private readonly free: Engine[];
  private readonly done: { batch: DoneBatch; hits: Bytes }[] = [];
  private failure: Error | undefined;
  private stopped = false;
  private wake: (() => void) | undefined;

  constructor(
    private readonly keys: Keys,
    private readonly onOrders: (orders: Orders) => void,
  ) {
    const team = teamOf(threadsFor(keys));
    this.free = [...team, ...team];
  }

  /** Throws Stopped if it is abandoned. */
  async run(): Promise<{ answer: Answer; bytes: Bytes }> {
    try {
      for (let news: Partial<Asked> = asked(this.keys); ; news = {}) {
        if (this.failure) throw this.failure;
        const { stopped } = this;
        const done = this.done.splice(0);
        const next = await clerk.call(
          "advance",
          { ...news, done: done.map(({ batch }) => batch), free: this.free.length, stopped },
          done.map(({ hits }) => hits),
        );
        if (this.hasFailed()) continue;
        if ("answer" in next) {
          pace = next.pace;
          return { answer: next.answer, bytes: next.bytes };
        }
        for (const batch of this.stopped ? [] : next.batches) this.send(batch, next.bytes);
        this.onOrders(next);
        if (!next.isBehind) await this.change();
      }
    } finally {
      this.stop();
    }
  }

  /** run() then returns what has been found. */
  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    for (const engine of engines) engine.stop();
    this.wake?.();
  }

  abandon(): void {
    this.failure = new Stopped();
    this.stop();
  }

  private hasFailed(): boolean {
    return this.failure !== undefined;
  }

  private async change(): Promise<void> {
    if (this.done.length === 0 && !this.stopped && !this.hasFailed())
      await new Promise<void>((resolve) => (this.wake = resolve));
  }

  private send(batch: Batch, ticket: Bytes): void {
    const engine = this.free.shift();
    engine?.call("parts", batch, [ticket]).then(
      ({ seconds, bytes }) => {
        this.done.push({ batch: { ...batch, seconds, size: bytes.length }, hits: bytes });
        this.free.push(engine);
        this.wake?.();
      },
      (error: unknown) => {
        if (!(error instanceof Stopped)) this.failure = error as Error;
        this.wake?.();
      },
    );
  }
}
