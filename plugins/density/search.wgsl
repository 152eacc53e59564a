// Searches a tile's bitmap. A workgroup takes a patch of words in one layer.
//
// First each block of anchors has the slime chunks counted in a *box* of whole blocks that holds
// all its stencils. Four such counts fit a u32: of a word's north and south half, each in the even
// and the odd sheet. The few words that pass go in a queue, which has room for all. The threads
// then share it for the bound, the screen and the exact scores.

const ROWS = 12u;
const COLUMNS = THREADS - BOX_WIDTH + 1u;
const ROWS_BELOW = BOX_HEIGHT / 2u;
const HIGH_BITS = 0x80808080u;

// webgpu.cpp lays out the tables. Each is a range of these.
@group(0) @binding(5) var<storage, read_write> tables: array<vec4u>;

var<workgroup> counts: array<array<u32, THREADS>, ROWS + ROWS_BELOW>;
var<workgroup> queue: array<u32, ROWS * THREADS>;  // HIGH_BITS for the blocks, the row and the thread
var<workgroup> queued: atomic<u32>;

fn block_counts(sheets: vec2u) -> u32 {
  let bytes = countOneBits(vec4u(sheets & vec2u(0xFFFFu), sheets >> vec2u(16u))) << (8u * LANES);
  return bytes.x | bytes.y | bytes.z | bytes.w;
}

// The blocks whose boxes have enough, from the sums across the box of each of its rows of words.
fn passing_blocks(across: array<u32, ROWS_BELOW + 1u>) -> u32 {
  var rows = across;
  var sums = 0u;
  var seen = 0u;
  for (var i = 0u; i < BOX_HEIGHT; i++) {
    let two = select(rows[i / 2u], (rows[i / 2u] >> 16u) | (rows[(i + 1u) / 2u] << 16u), i % 2u == 1u);
    sums += two;
    seen |= two;
  }
  let may_overflow = (seen & 0xE0E0E0E0u) != 0u;
  let least = tile.own[2].x;  // 128 at most
  let reached = ((sums & ~HIGH_BITS) + (128u - least) * 0x01010101u) | sums;
  return select(reached, ~0u, may_overflow) & select(0x00800080u, HIGH_BITS, REPEATS);
}

struct Block {
  layer: u32,
  parity: u32,
  word: vec2u,
  south: u32,  // 0 or 1
}

// A table's entry starts with the offset of a word, as two halves, and a weight.
fn word_for(block: Block, entry: vec4u) -> u32 {
  return word_at(block.layer, block.parity, block.word + vec2u(entry.x & 0xFFFFu, entry.x >> 16u));
}

// Its entries go on with a mask for each block.
fn bound_of(block: Block, table: vec2u) -> i32 {
  var sum = 0u;
  for (var i = table.x; i < table.y; i++) {
    let entry = tables[i];
    sum += entry.y * countOneBits(word_for(block, entry) & select(entry.z, entry.w, block.south == 1u));
  }
  return i32(sum);
}

// Each entry is followed by a mask for each anchor of a word.
fn scores_of(block: Block, table: vec2u) -> array<vec4i, 4> {
  var rows = array<vec4u, 4>();
  for (var i = table.x; i < table.y; i += 9u) {
    let entry = tables[i];
    let word = vec4u(word_for(block, entry));
    let masks = i + 1u + 4u * block.south;
    rows[0] += entry.y * countOneBits(word & tables[masks]);
    rows[1] += entry.y * countOneBits(word & tables[masks + 1u]);
    rows[2] += entry.y * countOneBits(word & tables[masks + 2u]);
    rows[3] += entry.y * countOneBits(word & tables[masks + 3u]);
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
  let bound = tile.own[0].xy;
  let screen = tile.own[0].zw;
  let repeat = repeat_of(block.layer, block.parity);
  if (!anchor_at(repeat, block.word, 16u * block.south).is_in_tile ||
      (bound.x < bound.y && bound_of(block, bound) < tile.threshold) ||
      (screen.x < screen.y && !any_reaches(scores_of(block, screen)))) {
    return;
  }
  var scores = scores_of(block, tile.own[1].xy);
  if (!any_reaches(scores)) {
    return;
  }
  for (var i = 0u; i < 16u; i++) {
    let bit = 16u * block.south + i;
    let anchor = anchor_at(repeat, block.word, bit);
    let score = scores[i / 4u][i % 4u];
    if (score >= tile.threshold && anchor.is_in_tile && is_wanted(block, bit, tile.own[1].zw)) {
      report(anchor, score);
    }
  }
}

@compute @workgroup_size(THREADS)
fn search(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = group.xy * vec2u(COLUMNS, ROWS);
  if (thread == 0u) {
    atomicStore(&queued, 0u);  // wgpu-native does not clear a workgroup's memory
  }
  for (var row = 0u; row < ROWS + ROWS_BELOW; row++) {
    let word = min(corner + vec2u(thread, row), vec2u(tile.pitch, tile.rows) - 1u);
    counts[row][thread] = block_counts(sheets_at(group.z, word));
  }
  workgroupBarrier();

  if (thread < COLUMNS && anchor_at(vec2u(), corner + vec2u(thread, 0u), 0u).is_in_tile) {
    var across = array<u32, ROWS_BELOW + 1u>();
    for (var row = 0u; row < ROWS + ROWS_BELOW; row++) {
      for (var i = 0u; i < ROWS_BELOW; i++) {
        across[i] = across[i + 1u];
      }
      var sum = 0u;
      for (var i = 0u; i < BOX_WIDTH; i++) {
        sum += counts[row][thread + i];
      }
      across[ROWS_BELOW] = sum;
      let passing = passing_blocks(across);
      if (row >= ROWS_BELOW && passing != 0u) {
        queue[atomicAdd(&queued, 1u)] = passing | ((row - ROWS_BELOW) << 8u) | thread;
      }
    }
  }
  workgroupBarrier();

  for (var i = thread; i < atomicLoad(&queued); i += THREADS) {
    let word = corner + vec2u(queue[i] & 0x7Fu, (queue[i] >> 8u) & 0x7Fu);
    for (var passing = queue[i] & HIGH_BITS; passing != 0u; passing &= passing - 1u) {
      let byte = firstTrailingBit(passing) / 8u;
      search_block(Block(group.z, byte % 2u, word, byte / 2u));
    }
  }
  check_loops();
}
