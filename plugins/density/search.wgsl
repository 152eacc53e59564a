// Searches a tile's bitmap in two kernels.
//
// `count_boxes` counts the slime chunks in a *box* of whole blocks that holds all stencils of a
// block's anchors, takes the box's corners off, and marks the few words that still pass. Four
// counts fit a u32: of a word's north and south half, each in the even and the odd sheet.
//
// `search` bounds the marked words. Those that pass go in a queue, which the threads then share
// for the screen and the exact scores.
//
// webgpu_bound.hpp writes the box's sides, corners_of() and bounds_of().

// For each block: in a word's two sheets under a mask for the north half, and under one for the south.
fn counts_under(sheets: vec2u, masks: vec2u) -> vec4u {
  return countOneBits(sheets.xyxy & masks.xxyy);
}

// ---- Boxes ----

const ROWS = 12u;  // of a workgroup, in vectors of four, as wgpu adds a counter to each loop
const COLUMNS = THREADS - BOX_WIDTH + 1u;
const HIGH_BITS = 0x80808080u;

var<workgroup> strips: array<array<vec4u, THREADS>, ROWS / 4u>;  // counts down the box

fn packed(counts: vec4u) -> u32 {
  return counts.x + counts.y * 0x100u + counts.z * 0x10000u + counts.w * 0x1000000u;
}

fn counts_at(layer: u32, top: vec2u, row: u32) -> u32 {
  return packed(counts_under(sheets_at(layer, top + vec2u(0u, row)), vec2u(0xFFFFu, 0xFFFF0000u)));
}

// Words past the tile's edge may hold anything, as they count only for anchors outside it.
fn four_counts(layer: u32, top: vec2u, row: u32) -> vec4u {
  return vec4u(counts_at(layer, top, row), counts_at(layer, top, row + 1u),
               counts_at(layer, top, row + 2u), counts_at(layer, top, row + 3u));
}

fn summed_down(own: vec4u, below: vec4u) -> vec4u {
  const WHOLE = BOX_HEIGHT / 2u;  // words
  let rows = array(own, vec4u(own.yzw, below.x), vec4u(own.zw, below.xy), vec4u(own.w, below.xyz), below);
  let taken = vec4u(LANES < vec4u(WHOLE));
  let upper = rows[0] * taken.x + rows[1] * taken.y + rows[2] * taken.z + rows[3] * taken.w;
  let lower = upper - own + rows[WHOLE];
  return upper + rows[WHOLE] * (BOX_HEIGHT % 2u) + ((upper >> vec4u(16u)) | (lower << vec4u(16u)));
}

// Whether any of four counts reaches the least that a hit needs, which is 128 at most.
fn reaches(counts: u32) -> bool {
  return ((((counts & ~HIGH_BITS) + (128u - tile.own[0].x) * 0x01010101u) | counts) & HIGH_BITS) != 0u;
}

// A bit for each.
fn passing_rows(boxes: vec4u) -> u32 {
  return row_bits(vec4(reaches(boxes.x), reaches(boxes.y), reaches(boxes.z), reaches(boxes.w)), 0u);
}

// A bit for each of the thread's rows that passes.
fn rows_to_mark(thread: u32, layer: u32, top: vec2u, own: array<vec4u, 3>) -> u32 {
  var boxes = own;
  var seen = own[0] | own[1] | own[2];
  for (var i = 1u; i < BOX_WIDTH; i++) {
    let next = array(strips[0][thread + i], strips[1][thread + i], strips[2][thread + i]);
    boxes = array(boxes[0] + next[0], boxes[1] + next[1], boxes[2] + next[2]);
    seen |= next[0] | next[1] | next[2];
  }
  var rows = (1u << min(anchor_rows_from(top.y), ROWS)) - 1u;
  if (any((seen & vec4u(0xE0E0E0E0u)) != vec4u())) {
    return rows;  // a strip of 32 chunks or more could carry a count out of its byte
  }
  rows &= passing_rows(boxes[0]) | (passing_rows(boxes[1]) << 4u) | (passing_rows(boxes[2]) << 8u);
  for (var left = rows; left != 0u; left &= left - 1u) {
    let row = firstTrailingBit(left);
    let box = select(select(boxes[0], boxes[1], row >= 4u), boxes[2], row >= 8u)[row % 4u];
    rows ^= u32(!reaches(box - packed(corners_of(layer, top + vec2u(0u, row))))) << row;
  }
  return rows;
}

@compute @workgroup_size(THREADS)
fn count_boxes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let top = group.xy * vec2u(COLUMNS, ROWS) + vec2u(thread, 0u);
  let a = four_counts(group.z, top, 0u);
  let b = four_counts(group.z, top, 4u);
  let c = four_counts(group.z, top, 8u);
  let own = array(summed_down(a, b), summed_down(b, c), summed_down(c, four_counts(group.z, top, 12u)));
  strips[0][thread] = own[0];
  strips[1][thread] = own[1];
  strips[2][thread] = own[2];
  workgroupBarrier();
  var rows = 0u;
  if (thread < COLUMNS && top.x < tile.seeds * tile.seed_columns) {
    rows = rows_to_mark(thread, group.z, top, own);
  }
  mark(thread, group.z, top, rows);
}

// ---- Bounds and scores ----

const TURNS = 8u;  // the words that a thread bounds before the queue is emptied

var<workgroup> queue: array<u32, TURNS * THREADS>;  // a word's index, and a bit for each block
var<workgroup> queued: atomic<u32>;
var<workgroup> marked_words: u32;

// webgpu.cpp lays out the tables. Each is a range of these.
@group(0) @binding(6) var<storage, read_write> tables: array<vec4u>;

fn passing_blocks(place: Place) -> u32 {
  let passing = row_bits(vec4i(bounds_of(place.layer, place.word)) >= vec4i(tile.threshold), 0u);
  return select(0xFu, passing, HAS_BOUND) & select(0x5u, 0xFu, REPEATS);
}

struct Block {
  layer: u32,
  parity: u32,
  word: vec2u,
  south: u32,  // 0 or 1
}

// Each entry is a word's offset and weight, followed by a mask for each anchor of a word.
fn scores_of(block: Block, table: vec2u) -> array<vec4i, 4> {
  var rows = array<vec4u, 4>();
  for (var i = table.x; i < table.y; i += 9u) {
    let entry = tables[i];
    let word = vec4u(word_at(block.layer, block.parity, block.word + entry.xy));
    let masks = i + 1u + 4u * block.south;
    rows[0] += entry.z * countOneBits(word & tables[masks]);
    rows[1] += entry.z * countOneBits(word & tables[masks + 1u]);
    rows[2] += entry.z * countOneBits(word & tables[masks + 2u]);
    rows[3] += entry.z * countOneBits(word & tables[masks + 3u]);
  }
  return array(vec4i(rows[0]), vec4i(rows[1]), vec4i(rows[2]), vec4i(rows[3]));
}

fn any_reaches(rows: array<vec4i, 4>) -> bool {
  return any(max(max(rows[0], rows[1]), max(rows[2], rows[3])) >= vec4i(tile.threshold));
}

// Each entry is a cell's dx and dz, followed by its weight in each refinement.
fn is_wanted(block: Block, bit: u32, table: vec2u) -> bool {
  var sums = array<vec4i, 4>();
  for (var i = table.x; i < table.y; i += 5u) {
    let chunk = tables[i].xy + vec2u(bit % 4u, bit / 4u);
    let word = word_at(block.layer, block.parity, block.word + chunk / vec2u(4u, 8u));
    if (((word >> (chunk.y % 8u * 4u + chunk.x % 4u)) & 1u) == 1u) {
      sums[0] += vec4i(tables[i + 1u]);
      sums[1] += vec4i(tables[i + 2u]);
      sums[2] += vec4i(tables[i + 3u]);
      sums[3] += vec4i(tables[i + 4u]);
    }
  }
  return table.x == table.y || any_reaches(sums);
}

fn search_block(block: Block) {
  let screen = tile.own[0].xy;
  let repeat = repeat_of(block.layer, block.parity);
  if (!anchor_at(repeat, block.word, 16u * block.south).is_in_tile ||
      (screen.x < screen.y && !any_reaches(scores_of(block, screen)))) {
    return;
  }
  let scores = scores_of(block, tile.own[0].zw);
  let least = vec4i(tile.threshold);
  var left = row_bits(scores[0] >= least, 0u) | row_bits(scores[1] >= least, 1u) |
             row_bits(scores[2] >= least, 2u) | row_bits(scores[3] >= least, 3u);
  for (; left != 0u; left &= left - 1u) {
    let i = firstTrailingBit(left);
    let bit = 16u * block.south + i;
    let anchor = anchor_at(repeat, block.word, bit);
    if (anchor.is_in_tile && is_wanted(block, bit, tile.own[1].xy)) {
      // An index into `scores` would move them from registers to memory.
      let row = select(select(scores[0], scores[1], i >= 4u), select(scores[2], scores[3], i >= 12u), i >= 8u);
      report(anchor, row[i % 4u]);
    }
  }
}

@compute @workgroup_size(THREADS)
fn search(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
          @builtin(local_invocation_index) thread: u32) {
  let marked = all_marked();
  if (thread == 0u) {
    marked_words = marked.count;
  }
  let count = workgroupUniformLoad(&marked_words);
  let stride = groups.x * THREADS;
  for (var first = group.x * THREADS; first < count; first += TURNS * stride) {
    if (thread == 0u) {
      atomicStore(&queued, 0u);
    }
    workgroupBarrier();
    for (var number = first + thread; number < min(first + TURNS * stride, count); number += stride) {
      let index = marked_index(marked, number);
      let blocks = passing_blocks(place_of(index));
      if (blocks != 0u) {
        queue[atomicAdd(&queued, 1u)] = (index << 4u) | blocks;
      }
    }
    workgroupBarrier();
    for (var i = thread; i < atomicLoad(&queued); i += THREADS) {
      let place = place_of(queue[i] >> 4u);
      for (var blocks = queue[i] & 0xFu; blocks != 0u; blocks &= blocks - 1u) {
        let block = firstTrailingBit(blocks);
        search_block(Block(place.layer, block % 2u, place.word, block / 2u));
      }
    }
    workgroupBarrier();
  }
  check_loops();
}
