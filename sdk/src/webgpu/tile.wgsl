// The tile that a dispatch is for, as bitmap/tiles.hpp has it, and where its hits go.

const PERIOD = 1u << 17u;

struct Span {
  start: u32,
  anchors: u32,
  repeats: u32,
  last_anchors: u32,  // the region may cut the last repeat short
}

struct Tile {
  x: Span,
  z: Span,
  scramble: Long,
  threshold: i32,
  room: u32,  // for hits
  seeds: u32,
  first_seed: u32,  // counted from the launch's first
  first_run: u32,  // in `extra`
  runs: u32,
  seed_columns: u32,
  pitch: u32,
  rows: u32,
  layers: u32,
  own: array<vec4u, 3>,
}

struct Hits {
  count: atomic<u32>,  // also of those that found no room
  list: array<vec4u>,
}

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var<storage, read_write> hits: Hits;
@group(0) @binding(2) var<storage, read_write> extra: array<u32>;

struct Anchor {
  seed_index: u32,  // in the tile
  x: u32,
  z: u32,
  is_in_tile: bool,
}

fn holds(span: Span, repeat: u32, offset: u32) -> bool {
  return repeat < span.repeats &&
         offset < select(span.anchors, span.last_anchors, repeat + 1u == span.repeats);
}

// That at `bit` of the word in a column and a row of a repeat's sheet.
fn anchor_at(repeat: vec2u, word: vec2u, bit: u32) -> Anchor {
  let seed_index = word.x / tile.seed_columns;
  let dx = 4u * (word.x % tile.seed_columns) + bit % 4u;
  let dz = 8u * word.y + bit / 4u;
  return Anchor(seed_index, tile.x.start + repeat.x * PERIOD + dx, tile.z.start + repeat.y * PERIOD + dz,
                seed_index < tile.seeds && holds(tile.x, repeat.x, dx) && holds(tile.z, repeat.y, dz));
}

// Each run of consecutive seeds is three words: its first index, and its first seed.
fn seed_of(anchor: Anchor) -> Long {
  var low = 0u;
  for (var high = tile.runs; high - low > 1u;) {
    let middle = (low + high) / 2u;
    if (extra[tile.first_run + 3u * middle] <= anchor.seed_index) {
      low = middle;
    } else {
      high = middle;
    }
  }
  let run = tile.first_run + 3u * low;
  return carried(Long(extra[run + 1u] + anchor.seed_index - extra[run], extra[run + 2u]));
}

// By the query's rule.
fn is_slime(seed: Long, x: u32, z: u32) -> bool {
  if (BEDROCK) {
    return is_slime_in_bedrock(bedrock_key(x, z));
  }
  return is_slime_in_java(seed, x, z, tile.scramble);
}

fn report(anchor: Anchor, score: i32) {
  let index = atomicAdd(&hits.count, 1u);
  if (index < tile.room) {
    hits.list[index] = vec4u(tile.first_seed + anchor.seed_index, anchor.x, anchor.z, u32(score));
  }
}

// Mesa's software driver silently cuts a thread's loops short after 65,535 turns in all. So a kernel
// that may take that many ends with this. It reports more hits than fit, and gets a smaller tile.
fn check_loops() {
  let wanted = min(tile.room, 3u);
  var turns = 0u;
  while (turns < wanted) {
    turns++;
  }
  if (turns != wanted) {
    atomicMax(&hits.count, tile.room + 1u);
  }
}
