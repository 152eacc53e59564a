// Keeps the address in step with the state, and follows it when the user changes it.
import { effect } from "@preact/signals";

import { addressOf } from "./address";
import type { State } from "./model";
import { state, stateOfLocation } from "./store";

// Safari refuses more than 100 writes in 30 seconds. These numbers allow 90.
const SPAN_MS = 30_000;
const WRITES_AT_ONCE = 40;
const PAUSE_MS = 600;

let written = state.peek();
let wasWorldEdited = false;
let times: number[] = [];
let timer: number | undefined;

/** Back returns to an earlier world or search, but passes over keystrokes and moves of the map. */
function isNewStep(next: State): boolean {
  const isWorldEdited = next.world !== written.world;
  const isAsked = JSON.stringify(next.asked) !== JSON.stringify(written.asked);
  const isNew = isAsked || (isWorldEdited && !wasWorldEdited);
  wasWorldEdited = isWorldEdited && !isAsked;
  return isNew;
}

function write(): void {
  clearTimeout(timer);
  const next = state.peek();
  const address = addressOf(next);
  if (address === addressOf(written)) return;
  const now = performance.now();
  times = times.filter((time) => time > now - SPAN_MS);
  const wait = times.length < WRITES_AT_ONCE ? 0 : (times.at(-1) ?? 0) + PAUSE_MS - now;
  if (wait > 0) {
    timer = setTimeout(write, wait);
    return;
  }
  history[isNewStep(next) ? "pushState" : "replaceState"](null, "", `#${address}`);
  times.push(now);
  written = next;
}

export function followAddress(): void {
  effect(() => {
    if (state.value !== written) write();
  });
  addEventListener("popstate", () => {
    wasWorldEdited = false;
    state.value = written = stateOfLocation();
  });
}
