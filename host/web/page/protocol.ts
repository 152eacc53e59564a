// The calls of the engine, as calls.hpp lists them. A seed is always text.

/** Keys and values as the command line has them, with the command under `command`. */
export type Keys = Record<string, string>;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Text, or the value that is advised for a key. */
export interface Piece {
  text: string;
  key: string;
}

/** An error or a note, which wording.ts puts into the page's words. */
export interface Note {
  isWarning: boolean;
  /** The one at fault, if any is. */
  key: string;
  /** Where the fault lies: a key or a file. */
  source: string;
  line: number;
  cause: Piece[];
  remedy: Piece[];
}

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
  summary: Note;
  notes: Note[];
  rows: Row[];
  seeds: { seed: string; origin: "text" | "random" | "number"; mismatches: number }[];
  odds?: Odds;
}

/** Some parts of a job, whose ticket a worker gets as bytes. */
export interface Batch {
  job: number;
  first: number;
  count: number;
  threshold: number;
}

/** With the bytes of its hits. */
export interface DoneBatch extends Batch {
  seconds: number;
  size: number;
}

/** What a search that has no answer yet wants done. Its bytes are the ticket. */
export interface Orders {
  batches: Batch[];
  /** It has work of its own left, and should be called again at once. */
  isBehind: boolean;
  /** As they were estimated. */
  secondsDone: number;
  secondsBegun: number;
  secondsLeft?: number;
}

export interface Asked {
  keys: Keys;
  threads: number;
  /** What the last search has learnt of this machine. */
  pace?: string;
}

export interface Estimate {
  title: string;
  seconds: number;
  tooMany: boolean;
  command: string;
  notes: Note[];
}

export interface World {
  seed: string;
  notes: Note[];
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
  estimate: [Asked, Estimate];
  /** With `keys`, a new search begins. */
  advance: [
    Partial<Asked> & { done: DoneBatch[]; free: number; stopped: boolean },
    Orders | { answer: Answer; pace: string },
  ];
  parts: [Batch, { seconds: number }];
  outline: [{ keys: Keys; row: Row }, { chunks: [number, number][] }];
  export: [{ keys: Keys; rows: Row[]; file: string; partial: boolean }, object];
}

/** Between the page and a worker. The first message to it is the engine's code. */
export interface Message {
  json: string;
  bytes: Bytes[];
}
