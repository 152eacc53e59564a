// Runs a search on a worker for each core. The engine says which scan it needs next (see
// replaying_runner.hpp), and this hands out the numbers of that scan's parts.
import { Engine, Stopped } from "./engine";
import type { Answer, Bytes, Job, Keys } from "./protocol";

const BATCH_MS = 40;
const MOST_THREADS = 32;
const MOST_BYTES = 100e6;

const lead = new Engine();
const engines = [lead];

export function threadsFor(keys: Keys): number {
  const asked = Number(keys.threads);
  return Math.min(
    Number.isInteger(asked) && asked > 0 ? asked : navigator.hardwareConcurrency || 2,
    MOST_THREADS,
  );
}

/** Has the workers ready before the first search. */
export function warmUp(threads: number): Engine[] {
  while (engines.length < threads) engines.push(new Engine());
  const team = engines.slice(0, threads);
  for (const engine of team) void engine.start();
  return team;
}

export interface Progress {
  share: number;
  /** Of the scan that runs, once that is known. */
  secondsLeft: number | undefined;
}

export class Search {
  /** The hits of each scan so far. */
  private readonly scans: Bytes[][] = [];
  private readonly threads: number;
  private plannedSoFar = 0;
  private bytes = 0;
  private stopped = false;
  private abandoned = false;

  constructor(
    private readonly keys: Keys,
    private readonly estimate: number,
    private readonly onProgress: (progress: Progress) => void,
  ) {
    this.threads = threadsFor(keys);
  }

  /** With the CSV that the command line would print. Throws Stopped if it is abandoned. */
  async run(): Promise<{ answer: Answer; csv: Bytes }> {
    for (;;) {
      try {
        const sizes = this.scans.map((hits) => hits.reduce((size, some) => size + some.length, 0));
        const { keys, threads, stopped } = this;
        const next = await lead.call(
          "advance",
          { keys, threads, sizes, stopped },
          this.scans.flat(),
        );
        if ("answer" in next) return { answer: next.answer, csv: next.bytes };
        await this.scan(next.job);
      } catch (error) {
        if (error instanceof Stopped && !this.abandoned) continue;
        if (!this.abandoned) this.abandon();
        throw error;
      }
    }
  }

  /** run() then returns what has been found. */
  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    for (const engine of engines) engine.stop();
  }

  abandon(): void {
    this.stopped = this.abandoned = true;
    for (const engine of engines) engine.stop();
  }

  private async scan({ ticket, parts, seconds, mostBytes }: Job): Promise<void> {
    const hits: Bytes[] = [];
    this.scans.push(hits);
    const began = performance.now();
    let next = 0;
    let done = 0;
    const before = this.bytes;
    const report = () => {
      const elapsed = (performance.now() - began) / 1000;
      const whole = Math.max(this.estimate, this.plannedSoFar + seconds);
      this.onProgress({
        share: (this.plannedSoFar + (seconds * done) / parts) / whole,
        secondsLeft: elapsed > 0.5 ? (elapsed * (parts - done)) / done : undefined,
      });
    };
    const work = async (engine: Engine) => {
      for (let batch = 1; next < parts && this.bytes - before <= mostBytes; ) {
        const first = next;
        const count = Math.min(batch, Math.ceil((parts - first) / this.threads));
        next += count;
        const sent = performance.now();
        const { bytes } = await engine.call("parts", { ticket, first, count });
        if (bytes.length > 0) hits.push(bytes);
        this.bytes += bytes.length;
        if (this.bytes > MOST_BYTES && this.bytes - before <= mostBytes)
          throw new Error("this search has too many hits for a browser");
        done += count;
        batch = Math.ceil(count * Math.min(4, BATCH_MS / (performance.now() - sent + 0.1)));
        report();
      }
    };
    await Promise.all(warmUp(this.threads).map(work));
    this.plannedSoFar += seconds;
  }
}
