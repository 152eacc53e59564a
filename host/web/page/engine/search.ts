// Runs a search on a worker for each core, or on the GPU. The clerk decides all (see
// replaying_runner.hpp), and this carries its batches to the others and their hits back.
import { findAdapter } from "./card";
import { clerk, Engine, Refused, Stopped } from "./engine";
import type { Answer, Asked, Batch, Bytes, DoneBatch, Keys, Note, Orders } from "./protocol";

const MOST_THREADS = 32;

const engines: Engine[] = [];
let pace: string | undefined;

/** One feeds the GPU while the other reads its hits. */
const drivers = [new Engine(), new Engine()];
let adapter = findAdapter().catch(() => undefined);

/** A software adapter is used only if the keys name the device. */
async function gpuFor(keys: Keys): Promise<string | undefined> {
  const info = (await adapter)?.info;
  if (!info) return undefined;
  const name = info.description || `${info.vendor} ${info.architecture}`.trim() || "unnamed";
  const isSoftware = info.isFallbackAdapter || /swiftshader|llvmpipe|software|basic render/i.test(name);
  return isSoftware && keys.device !== "webgpu" ? undefined : name;
}

function noteOf(text: string, isWarning: boolean): Note {
  return { isWarning, key: "", source: "", line: 0, cause: [{ text, key: "", words: "" }], remedy: [] };
}

export function threadsFor(keys: Keys): number {
  const asked = Number(keys.threads);
  return Math.min(
    Number.isInteger(asked) && asked > 0 ? asked : navigator.hardwareConcurrency || 2,
    MOST_THREADS,
  );
}

export async function asked(keys: Keys): Promise<Asked> {
  const gpu = await gpuFor(keys);
  return { keys, threads: threadsFor(keys), ...(pace && { pace }), ...(gpu && { gpu }) };
}

/** Each starts with its first batch, unless warmUp() has come before. */
function teamOf(threads: number): Engine[] {
  while (engines.length < threads) engines.push(new Engine());
  return engines.slice(0, threads);
}

export function warmUp(threads: number): void {
  for (const engine of teamOf(threads)) void engine.start();
}

export interface Finished {
  answer: Answer;
  bytes: Bytes;
}

export class Search {
  /** A worker is here once for each batch that it can take: one to run, and one to wait. */
  private free: Record<"cpu" | "gpu", Engine[]> = { cpu: [], gpu: [] };
  private done: { batch: DoneBatch; hits: Bytes }[] = [];
  private failure: Error | undefined;
  private stopped = false;
  private hasUsedGpu = false;
  private wake: (() => void) | undefined;

  constructor(
    private readonly keys: Keys,
    private readonly onOrders: (orders: Orders) => void,
  ) {}

  /** Throws Stopped if it is abandoned. */
  async run(): Promise<Finished> {
    const question = await asked(this.keys);
    try {
      const found = await this.attempt(question);
      if (this.hasUsedGpu)
        found.answer.notes.push(noteOf(`searched on the GPU (${question.gpu ?? ""}).`, false));
      return found;
    } catch (error) {
      if (!this.hasUsedGpu || !(error instanceof Refused) || this.keys.device === "webgpu") throw error;
      return await this.goOnWithoutGpu(error.note.cause.map(({ text }) => text).join(""));
    } finally {
      this.stop();
    }
  }

  /** run() then returns what has been found. */
  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    for (const engine of [...engines, ...drivers]) engine.stop();
    this.wake?.();
  }

  abandon(): void {
    this.failure = new Stopped();
    this.stop();
  }

  /** The page does not try it again until it is loaded anew. */
  private async goOnWithoutGpu(why: string): Promise<Finished> {
    adapter = Promise.resolve(undefined);
    for (const engine of [...engines, ...drivers]) engine.stop();
    if (this.failure instanceof Refused) this.failure = undefined;
    const found = await this.attempt({ ...(await asked(this.keys)), hasLostGpu: true });
    found.answer.notes.push(noteOf(`the GPU failed (${why}), so the search went on with the CPU.`, true));
    return found;
  }

  private async attempt(question: Asked): Promise<Finished> {
    const team = teamOf(question.threads);
    this.free = { cpu: [...team, ...team], gpu: [...drivers, ...drivers] };
    this.done = [];
    for (let news: Partial<Asked> = question; ; news = {}) {
      if (this.failure) throw this.failure;
      const { stopped, free } = this;
      const done = this.done.splice(0);
      const next = await clerk.call(
        "advance",
        {
          ...news,
          done: done.map(({ batch }) => batch),
          free: free.cpu.length,
          freeOnGpu: free.gpu.length,
          stopped,
        },
        done.map(({ hits }) => hits),
      );
      if (this.hasFailed()) continue;
      if ("answer" in next) {
        pace = next.pace;
        return { answer: next.answer, bytes: next.bytes };
      }
      this.hasUsedGpu ||= next.isOnGpu;
      for (const batch of this.stopped ? [] : next.batches)
        this.send(batch, next.bytes, next.isOnGpu ? free.gpu : free.cpu);
      this.onOrders(next);
      if (!next.isBehind) await this.change();
    }
  }

  private hasFailed(): boolean {
    return this.failure !== undefined;
  }

  private async change(): Promise<void> {
    if (this.done.length === 0 && !this.stopped && !this.hasFailed())
      await new Promise<void>((resolve) => (this.wake = resolve));
  }

  private send(batch: Batch, ticket: Bytes, free: Engine[]): void {
    const engine = free.shift();
    engine?.call("parts", batch, [ticket]).then(
      ({ seconds, bytes }) => {
        this.done.push({ batch: { ...batch, seconds, size: bytes.length }, hits: bytes });
        free.push(engine);
        this.wake?.();
      },
      (error: unknown) => {
        if (!(error instanceof Stopped)) this.failure ??= error as Error;
        this.wake?.();
      },
    );
  }
}
