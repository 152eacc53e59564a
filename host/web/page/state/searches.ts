// From each tab's question to its outcome. One search runs at a time, and a tab's runs only once
// that tab has been open.
import { batch, computed, effect, signal } from "@preact/signals";

import { clerk, Stopped } from "../engine/engine";
import type { Answer, Bytes, Estimate, Keys, Orders, Row } from "../engine/protocol";
import { asked, Search } from "../engine/search";
import { type Problem, problemOf } from "../wording";
import { areSame, type Command, keysFor } from "./fields";
import { askedKeys, formOf, typedKeys } from "./model";
import { goTo, state, update, view } from "./store";

/** A longer search is not begun unasked. */
const LONG_SECONDS = 60;

export interface Found {
  kind: "found";
  keys: Keys;
  estimate: Estimate;
  answer: Answer;
  bytes: Bytes;
  seconds: number;
}

export type Outcome =
  | Found
  | { kind: "too-long"; keys: Keys; estimate: Estimate }
  | { kind: "failed"; keys: Keys; problem: Problem };

export interface Running {
  command: Command;
  keys: Keys;
  /** These two come once it has been estimated. */
  estimate?: Estimate;
  search?: Search;
  began: number;
  isStopping?: boolean;
  isAbandoned?: boolean;
}

const outcomes = signal<Partial<Record<Command, Outcome>>>({});
export const running = signal<Running | undefined>(undefined);

/** The latest word from the running search. It comes too often to draw each. */
export let latestOrders: Orders | undefined;

/** A search that failed while its tab was hidden, until that tab has been seen. */
export const missed = signal<{ command: Command; problem: Problem } | undefined>(undefined);

let insisted: Keys | undefined;

/** The button was pressed, and no mere link or reload has asked. */
let pressed: Keys | undefined;

/** That of the open tab. An answer outlasts an edit of the form, but an offer or an error does not. */
export const outcome = computed(() => {
  const { tab } = state.value;
  const own = outcomes.value[tab];
  if (!own || !areSame(own.keys, askedKeys(state.value, tab))) return undefined;
  return own.kind === "found" || areSame(own.keys, typedKeys(state.value, tab)) ? own : undefined;
});

export const found = computed(() => (outcome.value?.kind === "found" ? outcome.value : undefined));

/** The row of that answer on which the marker stands. */
export const currentRow = computed(() => {
  const { player, viewSeed } = state.value;
  return found.value?.answer.rows.find(
    ({ blockX, blockZ, seed }) =>
      blockX === player.x && blockZ === player.z && (viewSeed === "" || seed === viewSeed),
  );
});

function setOutcome(command: Command, next: Outcome | undefined): void {
  outcomes.value = { ...outcomes.peek(), [command]: next };
}

function amendRunning(changes: Partial<Running>): void {
  const now = running.peek();
  if (now) running.value = { ...now, ...changes };
}

/** The search then ends with what it has found. */
export function stop(): void {
  amendRunning({ isStopping: true });
  running.peek()?.search?.stop();
}

function abandon(): void {
  amendRunning({ isAbandoned: true });
  running.peek()?.search?.abandon();
}

/** Asks what the open tab's fields say. Another tab's search is stopped, and keeps what it has. */
export function ask(): void {
  const now = state.peek();
  const { tab, world } = now;
  pressed = typedKeys(now, tab);
  batch(() => {
    if (running.peek()?.command === tab) abandon();
    else stop();
    setOutcome(tab, undefined);
    update({ asked: { ...now.asked, [tab]: { world, form: formOf(now, tab) } } });
  });
}

/** The same for a search that is long. */
export function insist(): void {
  insisted = typedKeys(state.peek(), state.peek().tab);
  ask();
}

export function visit(row: Row, { hasManySeeds }: Answer): void {
  batch(() => {
    update({ viewSeed: hasManySeeds ? row.seed : "" });
    goTo({ x: row.blockX, z: row.blockZ });
  });
}

/** Takes the map to the best of an answer. It stays where a seed's chunks are being clicked. */
function showBest({ answer }: Found): void {
  const NEAR_BLOCKS = 512;
  const row = answer.rows.at(answer.isFrontier ? -1 : 0);
  const site = answer.recovery?.site;
  const { x, z } = view.peek();
  if (row) visit(row, answer);
  else if (site && Math.hypot(site.x - x, site.z - z) > NEAR_BLOCKS) goTo(site);
}

async function outcomeOf(keys: Keys): Promise<Outcome> {
  const estimate = await clerk.call("estimate", await asked(keys));
  if (running.peek()?.isAbandoned) throw new Stopped();
  const isLong = estimate.seconds > LONG_SECONDS && estimate.limit === undefined;
  if (estimate.refusal || (isLong && !areSame(keys, insisted)))
    return { kind: "too-long", keys, estimate };

  const search = new Search(keys, (orders) => (latestOrders = orders));
  const began = performance.now();
  amendRunning({ estimate, search, began });
  if (running.peek()?.isStopping) search.stop();
  const LONGEST_TIMER_MS = 2 ** 31 - 1;
  const timer = setTimeout(stop, Math.min(1000 * (estimate.limit ?? Infinity), LONGEST_TIMER_MS));
  try {
    const { answer, bytes } = await search.run();
    return {
      kind: "found",
      keys,
      estimate,
      answer,
      bytes,
      seconds: (performance.now() - began) / 1000,
    };
  } finally {
    clearTimeout(timer);
  }
}

async function run(command: Command, keys: Keys): Promise<void> {
  const before = state.peek();
  const movesMap = !before.view || areSame(keys, pressed);
  pressed = latestOrders = undefined;
  running.value = { command, keys, began: performance.now() };
  const result = await outcomeOf(keys).catch((error: unknown): Outcome => ({
    kind: "failed",
    keys,
    problem: problemOf(error),
  }));
  batch(() => {
    const isWanted = !running.peek()?.isAbandoned;
    running.value = undefined;
    if (!isWanted) return;
    insisted = undefined;
    setOutcome(command, result);
    if (result.kind === "failed") missed.value = { command, problem: result.problem };
    const isLookingElsewhere =
      state.peek().view !== before.view || state.peek().player !== before.player;
    if (result === outcome.peek() && result.kind === "found" && movesMap && !isLookingElsewhere)
      showBest(result);
  });
}

export function answerQuestions(): void {
  effect(() => {
    const { tab, asked } = state.value;
    if (missed.value?.command === tab) missed.value = undefined;
    if (running.value) {
      const { command, keys, isAbandoned } = running.value;
      const question = asked[command];
      const isStillAsked =
        question && areSame(keys, keysFor(command, question.world, question.form));
      if (!isStillAsked && !isAbandoned) abandon(); // the address has led elsewhere
      return;
    }
    const keys = askedKeys(state.value, tab);
    if (keys && !areSame(keys, outcomes.value[tab]?.keys)) void run(tab, keys);
  });
}
