// The page's fields, by the keys that they have in the address and on the command line.
import type { Keys } from "../engine/protocol";

export const COMMANDS = ["farm", "find", "largest", "recover"] as const;
export type Command = (typeof COMMANDS)[number];

export interface Field {
  label: string;
  /** What an empty field stands for. */
  placeholder?: string;
  /** A switch has this value while it is on. */
  on?: string;
  choices?: [value: string, label: string][];
  /** A phone's pad for digits will do, which has no minus. */
  isCount?: boolean;
  /** It then keeps its text, but has no bearing on the answer. */
  isOff?: (typed: Keys) => boolean;
  /** It appears only if the address has its key. */
  isRare: boolean;
}

export function isOn(value = ""): boolean {
  return !["", "false", "no", "off", "drawn"].includes(value.trim().toLowerCase());
}

/** The seconds of a hunt, unless its field says otherwise. */
const HUNT_SECONDS = "60";

const inBedrock = (typed: Keys) => typed.edition?.trim().toLowerCase() === "bedrock";
const ofJava = { isOff: inBedrock };
const count = (placeholder: string) => ({ placeholder, isCount: true });
const VERSIONS = ["26.3", "26.2", "26.1", "1.21", "1.20", "1.19", "1.18"];

type Table = Record<string, Omit<Field, "isRare"> & { isRare?: true }>;

const OF_THE_WORLD: Table = {
  seed: { label: "Seed", placeholder: "What /seed shows", ...ofJava },
  "seed-text": { label: "Seed, taken as text", isRare: true, ...ofJava },
  edition: {
    label: "Edition",
    choices: [
      ["", "Java"],
      ["bedrock", "Bedrock"],
    ],
  },
  "game-version": {
    label: "Version",
    choices: [
      ["", "No biomes"],
      ...VERSIONS.map((version): [string, string] => [version, version]),
    ],
    ...ofJava,
  },
  "slime-salt": { label: "Slime salt", placeholder: "987234911", ...ofJava },
  "large-biomes": { label: "Large Biomes", on: "true", ...ofJava },
  "simulation-distance": { label: "Simulation distance", ...count("the game's") },
  "spawn-range": { label: "Mob spawn range", ...count("8"), ...ofJava },
  "despawn-range": { label: "Despawn range", ...count("128"), ...ofJava },
  "slime-height": { label: "Slimes below Y", placeholder: "40", ...ofJava },
  biome: { label: "One biome everywhere", placeholder: "none", ...ofJava },
  "all-slime": { label: "All chunks are slime", on: "true", ...ofJava },
};

const OF_SEARCHES: Table = {
  "center-block": { label: "Around X, Z", placeholder: "0, 0" },
  "radius-blocks": {
    label: "Blocks each way",
    ...count("80,000"),
    isOff: (typed) => isOn(typed.world),
  },
  world: { label: "The whole world", on: "true" },
  mask: {
    label: "Count",
    choices: [
      ["", "As suits the version"],
      ["spawn", "Floors, with biomes"],
      ["blocks", "Blocks of one floor"],
      ["chunks", "Whole chunks"],
    ],
  },
  best: { label: "How many", ...count("10"), isOff: (typed) => isOn(typed.frontier) },
  frontier: { label: "The best for each distance", on: "true" },
  "all-seeds": {
    label: "Hunt in all seeds",
    on: "true",
    isOff: (typed) => ofJava.isOff(typed) || typed.largest === "rectangle",
  },
  "stop-after": { label: "Time limit in seconds", ...count(`${HUNT_SECONDS} for a hunt`) },
  floors: { label: "Floors at Y", placeholder: "the usual four" },
  stand: { label: "Stand at Y", placeholder: "the best" },
  inner: { label: "No spawns within", ...count("24") },
  outer: { label: "No spawns beyond", ...count("the game's") },
  "at-least": { label: "Lowest score", ...count("any") },
  fewest: { label: "The least slime first", on: "true" },
  pattern: { label: "Pattern" },
  orientations: { label: "Turned and mirrored too", on: "all" },
  nearest: { label: "Only the nearest", ...count("all") },
  mismatches: { label: "Wrong chunks allowed", ...count("0") },
  largest: {
    label: "Shape",
    choices: [
      ["group", "Groups, joined by their edges"],
      ["rectangle", "Solid rectangles"],
    ],
  },
  "min-side": {
    label: "Shortest side",
    ...count("1"),
    isOff: (typed) => typed.largest === "group",
  },
  chunks: { label: "Chunks, as X,Z", placeholder: "3,-7; 12,40" },
  center: { label: "Around chunk", isRare: true },
  radius: { label: "Chunks each way", isRare: true },
  x0: { label: "From chunk X", isRare: true },
  z0: { label: "From chunk Z", isRare: true },
  width: { label: "Chunks along X", isRare: true },
  height: { label: "Chunks along Z", isRare: true },
  n: { label: "Side of a square", isRare: true },
  "y-offset": { label: "Height above the floor", isRare: true },
  "at-most": { label: "Highest score", isRare: true },
  "all-positions": { label: "Every position of a site", on: "true", isRare: true },
  "per-seed": { label: "So many for each seed", on: "true", isRare: true },
  scanner: { label: "Scanner", isRare: true },
  device: { label: "Device", placeholder: "cpu or webgpu", isRare: true },
  threads: { label: "Threads", isRare: true },
};

export const FIELDS = new Map<string, Field>(
  Object.entries({ ...OF_THE_WORLD, ...OF_SEARCHES }).map(([key, field]) => [
    key,
    { isRare: false, ...field },
  ]),
);

export const WORLD_KEYS = Object.keys(OF_THE_WORLD);

export function filtered(keys: Keys, isKept: (key: string, value: string) => boolean): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([key, value]) => isKept(key, value)));
}

/** Without the fields that are empty or off. */
export function inForce(typed: Keys): Keys {
  return filtered(typed, (key, value) => value.trim() !== "" && !FIELDS.get(key)?.isOff?.(typed));
}

/** What the engine is asked for a tab's form in a world. */
export function keysFor(command: Command, world: Keys, form: Keys): Keys {
  const { "all-seeds": hunts, ...keys } = inForce({ command, ...world, ...form });
  if (command === "recover") {
    const bearsOnChunks = (key: string) => ["edition", "slime-salt", "all-slime"].includes(key);
    return filtered(keys, (key) => bearsOnChunks(key) || !WORLD_KEYS.includes(key));
  }
  if (!isOn(hunts)) return keys;
  return {
    "stop-after": HUNT_SECONDS,
    ...filtered(keys, (key) => key !== "seed-text"),
    seed: "all",
  };
}

export function areSame(a: Keys | undefined, b: Keys | undefined): boolean {
  return !!a && !!b && Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
}
