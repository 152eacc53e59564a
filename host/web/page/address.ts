// The page's state, which its address holds after the '#'.
import type { Keys } from "./protocol";

export const WORLD_KEYS = [
  ...["seed", "seed-text", "edition", "game-version", "large-biomes", "biome", "slime-salt"],
  ...["simulation-distance", "spawn-range", "despawn-range", "slime-height", "all-slime"],
];

/** The page's own keys. All others are the command line's. */
const VIEW_KEYS = ["view", "view-y", "view-seed", "player"];

/** What an address without keys shows. */
const FIRST_SCREEN = "seed=Glacier&game-version=1.21";

export interface State {
  world: Keys;
  /** It is empty, or it has a `command`. */
  question: Keys;
  view: Keys;
}

export function readAddress(): State {
  const start = document.querySelector<HTMLMetaElement>("meta[name=slimelab-start]")?.content;
  const entries = [...new URLSearchParams(location.hash.slice(1) || start || FIRST_SCREEN)];
  const among = (wanted: (key: string) => boolean) =>
    Object.fromEntries(entries.filter(([key]) => wanted(key)));
  const question = among((key) => !WORLD_KEYS.includes(key) && !VIEW_KEYS.includes(key));
  return {
    world: among((key) => WORLD_KEYS.includes(key)),
    question: "command" in question ? question : {},
    view: among((key) => VIEW_KEYS.includes(key)),
  };
}

/** Back returns to a new world or question, but passes over a move of the map. */
export function writeAddress(state: State, how: "pushState" | "replaceState"): void {
  const { command, ...question } = state.question;
  const keys = {
    ...(command === undefined ? {} : { command }),
    ...state.world,
    ...question,
    ...state.view,
  };
  history[how](null, "", `#${new URLSearchParams(keys).toString().replaceAll("%2C", ",")}`);
}

/** So many whole numbers between commas, or nothing. */
export function numbersIn(text: string | undefined, count: number): number[] | undefined {
  const words = text?.split(",") ?? [];
  return words.length === count && words.every((word) => /^ *-?\d{1,11} *$/.test(word))
    ? words.map(Number)
    : undefined;
}

export function areSame(a: Keys, b: Keys): boolean {
  return Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
}
