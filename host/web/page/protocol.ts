// The calls of the engine, as calls.hpp lists them. A seed is always text.

/** Keys and values as the command line has them, with the command under `command`. */
export type Keys = Record<string, string>;

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Row {
  seed: string;
  x: number;
  z: number;
  blockX: number;
  blockZ: number;
  title: string;
  distance: number;
  teleport: string;
  /** The teleport to where its exports have the player stand. */
  origin: string;
}

/** The share of some seeds in which each chunk of a square is slime, row by row. */
export interface Odds {
  x: number;
  z: number;
  side: number;
  shares: number[];
}

export interface Answer {
  complete: boolean;
  count: number;
  summary: string;
  notes: string[];
  rows: Row[];
  seeds: { seed: string; origin: "text" | "random" | "number"; mismatches: number }[];
  odds?: Odds;
}

export interface Job {
  ticket: string;
  scanner: string;
  parts: number;
  seconds: number;
  /** With more hits than fit these, the search needs no more parts. */
  mostBytes: number;
}

export interface Estimate {
  title: string;
  seconds: number;
  tooMany: boolean;
  command: string;
  notes: string[];
}

export interface World {
  seed: string;
  notes: string[];
  biomes: { index: number; name: string; percent: number }[];
  lowestFloor: number;
  highestFloor: number;
  border: number;
}

/** A square of cells from a corner, in chunks for slime and in blocks for biomes. */
export interface Grid {
  x: number;
  z: number;
  step: number;
  cells: number;
}

interface InWorld {
  keys: Keys;
  seed: string;
}

/** For each call, its fields and those of its reply. Either may have bytes besides. */
export interface Calls {
  world: [{ keys: Keys }, World];
  save: [{ files: { name: string; size: number }[] }, Keys];
  slime: [InWorld & Grid, { sampled: number }];
  biomes: [InWorld & Grid & { y: number }, object];
  score: [InWorld & { x: number; z: number }, { text: string; radii: number[] }];
  estimate: [{ keys: Keys; threads: number }, Estimate];
  advance: [
    { keys: Keys; threads: number; sizes: number[]; stopped: boolean },
    { job: Job } | { answer: Answer },
  ];
  parts: [{ ticket: string; first: number; count: number }, object];
  outline: [{ keys: Keys; row: Row }, { chunks: [number, number][] }];
  export: [{ keys: Keys; rows: Row[]; file: string; partial: boolean }, object];
}

/** Between the page and a worker. The first message to it is the engine's code. */
export interface Message {
  json: string;
  bytes: Bytes[];
}
