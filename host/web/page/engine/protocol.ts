// The calls of the engine, as calls.hpp lists them. A seed is always text.

/** Keys and values as the command line has them, with the command under `command`. */
export type Keys = Record<string, string>;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Text, or the value that is advised for a key. */
export interface Piece {
  text: string;
  key: string;
  /** What stands for the key if the page has no field for it. */
  words: string;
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

/** A block or a chunk. */
export interface Point {
  x: number;
  z: number;
}

/** In chunks. */
export type Region = Point & { width: number; height: number };

/** Its `x` and `z` are those of its chunk. */
export interface Row extends Point {
  seed: string;
  score: number;
  blockX: number;
  blockZ: number;
  title: string;
  distance: number;
  /** The chunks that differ from a pattern, if some may. */
  wrong?: number;
  teleport: string;
  /** The teleport to where its exports have the player stand. */
  origin: string;
}

export interface Candidate {
  seed: string;
  origin: "text" | "random" | "number";
  mismatches: number;
}

export type NotedChunk = Point & { text: string };

/** What a search for a seed has beside its summary. */
export interface Recovery {
  caveats: Note[];
  doubts: NotedChunk[];
  tests: NotedChunk[];
  /** The block of the best farm by the odds. */
  site?: Point & { title: string; text: string; radii: number[] };
  /** Where the site and the tests were sought. */
  region?: Region;
  /** The likeliest first. */
  seeds: Candidate[];
  /** The seeds that odds can be had from. */
  candidates: number;
  /** The list anew, if it fits only as the coordinates of blocks. */
  asChunks?: string;
}

/** Its bytes are the CSV that the command line would print, and then any candidates. */
export interface Answer {
  complete: boolean;
  /** The rows of the CSV, of which only the first are listed here. */
  count: number;
  csvSize: number;
  summary: Note;
  /** What a farm scores at the very block of "Around". */
  atCenter?: string;
  notes: Note[];
  hasManySeeds: boolean;
  /** Its rows then go from the nearest to the best. */
  isFrontier: boolean;
  rows: Row[];
  recovery?: Recovery;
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
  isOnGpu: boolean;
  /** Of the whole search. A hunt has none, as it takes what time it gets. */
  left?: { seconds: number; isLeast: boolean };
  /** The title of a hunt's best row so far. */
  best?: string;
}

export interface Asked {
  keys: Keys;
  threads: number;
  /** What the last search has learnt of this machine. */
  pace?: string;
  /** The name of one that it may use. */
  gpu?: string;
  /** It is the last search again, which keeps its best rows. */
  hasLostGpu?: boolean;
}

/** What a worker's engine may reply to `parts`. Its bytes are those of the writes. */
export interface Launch {
  shader: string;
  /** In words, by binding. */
  buffers: number[];
  writes: { binding: number; words: number }[];
  dispatches: { entry: string; workgroups: [number, number, number] }[];
  wordsToRead: number;
}

export interface Estimate {
  title: string;
  seconds: number;
  /** The seconds after which it is to be stopped. */
  limit?: number;
  /** Why the page does not try it. */
  refusal?: Note;
  /** What asks the same in a shell, unless the program refuses it too. */
  command?: string;
  region?: Region;
  notes: Note[];
}

export interface World {
  seed: string;
  hasMoreSeeds: boolean;
  notes: Note[];
  biomes: { index: number; name: string; percent: number }[];
  lowestFloor: number;
  highestFloor: number;
}

/** A square of cells from a corner, in chunks for slime and in blocks for biomes. */
export interface Grid extends Point {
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
  /** `seed` is the one in its field. A change to "" empties a field. */
  save: [
    { files: { name: string; size: number }[]; seed: string },
    { changes: Keys; warning: string },
  ];
  place: [{ text: string }, Point];
  pattern: [{ text: string }, { rows: string[] }];
  chunks: [{ text: string }, { chunks: (Point & { isSlime: boolean })[]; tally: string }];
  /** The list of chunks after a click on one. */
  click: [Point & { text: string }, { text: string }];
  candidates: [{ keys: Keys }, object];
  /** Of 255 for each chunk, and in words for the first. */
  odds: [Grid, { text: string }];
  slime: [InWorld & Grid, { sampled: number }];
  biomes: [InWorld & Grid & { y: number }, object];
  score: [InWorld & Point, { text: string; radii: number[] }];
  estimate: [Asked, Estimate];
  /** With `keys`, a new search begins. */
  advance: [
    Partial<Asked> & { done: DoneBatch[]; free: number; freeOnGpu: number; stopped: boolean },
    Orders | { answer: Answer; pace: string },
  ];
  parts: [Batch, { seconds: number }];
  outline: [{ keys: Keys; row: Row }, { chunks: Point[] }];
  export: [{ keys: Keys; rows: Row[]; file: string; partial: boolean }, object];
}

/** Between the page and a worker. The first message to it is the engine's code. */
export interface Message {
  json: string;
  bytes: Bytes[];
}
