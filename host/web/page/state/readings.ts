// What the engine makes of the state. Each reading is renewed when its input changes.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";

import { clerk, painter, reader } from "../engine/engine";
import type { Keys, Point } from "../engine/protocol";
import { asked } from "../engine/search";
import { type Problem, problemOf } from "../wording";
import { filtered, inForce } from "./fields";
import { typedKeys } from "./model";
import { state } from "./store";

export interface Reading<Input, Value> {
  input?: Input;
  value?: Value;
  problem?: Problem;
}

/** One call runs at a time. Of the inputs that come meanwhile, only the last is worth reading. */
export function reading<Input, Value>(
  inputOf: () => Input | undefined,
  read: (input: Input) => Promise<Value>,
): ReadonlySignal<Reading<Input, Value>> {
  const result = signal<Reading<Input, Value>>({});
  const wanted = computed(() => JSON.stringify({ input: inputOf() }));
  let isReading = false;
  const catchUp = async () => {
    isReading = true;
    for (let done = ""; done !== wanted.peek();) {
      done = wanted.peek();
      const { input } = JSON.parse(done) as { input?: Input };
      result.value = await (input === undefined
        ? Promise.resolve({})
        : read(input).then(
            (value) => ({ input, value }),
            (error: unknown) => ({ input, problem: problemOf(error) }),
          ));
    }
    isReading = false;
  };
  effect(() => {
    if (wanted.value && !isReading) void catchUp();
  });
  return result;
}

/** The world on the map. */
export const world = reading(
  (): Keys => {
    const { world, viewSeed } = state.value;
    return inForce(viewSeed === "" ? world : { ...world, "seed-text": "", seed: viewSeed });
  },
  (keys) => painter.call("world", { keys }),
);

/** What the open tab's search would cost, or what is wrong with it. */
export const preview = reading(
  () => typedKeys(state.value, state.value.tab),
  async (keys) => clerk.call("estimate", await asked(keys)),
);

export const pattern = reading(
  () => (state.value.tab === "find" ? (state.value.forms.find.pattern ?? "") : undefined),
  (text) => reader.call("pattern", { text }),
);

export const seenChunks = reading(
  () => (state.value.tab === "recover" ? (state.value.forms.recover.chunks ?? "") : undefined),
  (text) => reader.call("chunks", { text }),
);

/** Where the marker is while it is being dragged. */
export const dragged = signal<Point | undefined>(undefined);

const MASK_KEYS = ["mask", "floors", "stand", "inner", "outer", "y-offset", "fewest"];

/** That of a farm at the marker, counted as the Farm tab says. */
export const score = reading(
  () => {
    const { input, value } = world.value;
    if (!value || state.value.tab === "recover") return undefined;
    const mask = filtered(inForce(state.value.forms.farm), (key) => MASK_KEYS.includes(key));
    const keys = { command: "farm", ...input, ...mask };
    return { keys, seed: value.seed, ...(dragged.value ?? state.value.player) };
  },
  (fields) => reader.call("score", fields),
);
