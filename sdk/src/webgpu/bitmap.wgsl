// Draws a tile's bitmap, and reads it. bitmap/words.hpp explains the words, bitmap/draws.hpp the
// classes, and bitmap/cuda_draw.cuh the layers. A thread owns a column of words.
//
// The layers lie one after the other, row by row. With REPEATS they are followed by the parities.

const THREADS = 128u;
const LANES = vec4u(0u, 1u, 2u, 3u);  // a word's columns of chunks

@group(0) @binding(3) var<storage, read_write> bitmap: array<u32>;

fn index_of(layer: u32, word: vec2u) -> u32 {
  return (layer * tile.rows + word.y) * tile.pitch + word.x;
}

// A word of a layer in its two sheets: that of the even classes, and that of the odd.
fn sheets_at(layer: u32, word: vec2u) -> vec2u {
  let both = bitmap[index_of(layer, word)];
  if (!REPEATS) {
    return vec2u(both, 0u);
  }
  let odd = both & bitmap[index_of(tile.layers, word)];
  return vec2u(both ^ odd, odd);
}

fn word_at(layer: u32, parity: u32, word: vec2u) -> u32 {
  let sheets = sheets_at(layer, word);
  return select(sheets.x, sheets.y, parity == 1u);
}

fn repeat_of(layer: u32, parity: u32) -> vec2u {
  let z = layer % tile.z.repeats;
  return vec2u(layer / tile.z.repeats * 2u + (parity + z) % 2u, z);
}

// ---- Java Edition ----

// The terms of a word's four columns.
struct Columns {
  low: vec4u,
  upper: vec4u,
}

fn columns_at(seed: Long, x: u32) -> Columns {
  let a = column_term(seed, x);
  let b = column_term(seed, x + 1u);
  let c = column_term(seed, x + 2u);
  let d = column_term(seed, x + 3u);
  return Columns(vec4u(a.x, b.x, c.x, d.x), vec4u(a.y, b.y, c.y, d.y));
}

// The bits of one row of a word.
fn row_bits(is_set: vec4<bool>, row: u32) -> u32 {
  let bits = select(vec4u(), vec4u(1u) << (LANES + 4u * row), is_set);
  return bits.x | bits.y | bits.z | bits.w;
}

// The other way round.
fn lanes_of(word: u32, row: u32) -> vec4u {
  return (vec4u(word) >> (LANES + 4u * row)) & vec4u(1u);
}

struct Draws {
  doubled: vec4u,  // the first draws, each with one more bit below
  from_low: vec4u,  // what the state's low 16 bits add to that
  carries: vec4u,
}

fn draws_of(columns: Columns, row: Long) -> Draws {
  let sum = columns.low + row.x;
  let carries = sum >> vec4u(16u);
  let low = (sum & vec4u(0xFFFFu)) ^ vec4u(tile.scramble.x);
  let from_low = ((low * 0xE66Du + 11u) >> vec4u(16u)) + low * 0x5DEECu;
  let upper = (columns.upper + row.y + carries) ^ vec4u(tile.scramble.y);
  return Draws(from_low + upper * 0xDEECE66Du, from_low, carries);
}

const ONE_FIFTH = 0xCCCCCCCDu;
const LARGEST_FIFTH = vec4u(0x33333333u);
const EXACT_ROWS = 8u;  // of words, for a thread

var<workgroup> row_terms: array<Long, 64>;

// By the exact rule. The grid's x and y are columns and stretches of rows.
@compute @workgroup_size(THREADS)
fn draw_exact(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let top = id.y * EXACT_ROWS;
  let first = anchor_at(vec2u(), vec2u(id.x, top), 0u);
  if (thread < 8u * EXACT_ROWS) {
    row_terms[thread] = row_term(first.z + thread);
  }
  workgroupBarrier();
  if (id.x >= tile.seeds * tile.seed_columns) {
    return;
  }
  let seed = seed_of(first);
  let columns = columns_at(seed, first.x);
  for (var row = 0u; row < min(EXACT_ROWS, tile.rows - top); row++) {
    var word = 0u;
    var largest = vec4u();
    for (var dz = 0u; dz < 8u; dz++) {
      let draws = draws_of(columns, row_terms[8u * row + dz]).doubled >> vec4u(1u);
      word |= row_bits(draws % 10u == vec4u(), dz);
      largest = max(largest, draws);
    }
    if (BEDROCK || any(largest >= vec4u(FIRST_REDRAWN))) {
      word = 0u;
      for (var bit = 0u; bit < 32u; bit++) {
        word |= u32(is_slime(seed, first.x + bit % 4u, first.z + 8u * row + bit / 4u)) << bit;
      }
    }
    bitmap[index_of(0u, vec2u(id.x, top + row))] = word;
  }
}

// What the repeats of a word's classes have in common, beside their offsets.
struct Classes {
  parities: u32,
  carries: u32,
}

// Returns the offsets of one row.
fn add_classes(classes: ptr<function, Classes>, columns: Columns, row: u32) -> vec4u {
  let draws = draws_of(columns, row_terms[row]);
  (*classes).parities |= row_bits((draws.doubled & vec4u(2u)) != vec4u(), row);
  (*classes).carries |= row_bits(draws.carries != vec4u(), row);
  return (draws.from_low - (draws.doubled & vec4u(1u))) * ONE_FIFTH;
}

// For a row of classes, the upper term of the column where each has an even draw.
fn placed(classes: Classes, west: vec4u, east: vec4u, row: u32) -> vec4u {
  return select(west, east, lanes_of(classes.parities, row) == vec4u(1u)) + lanes_of(classes.carries, row);
}

// Adds one row's bits to those of half a word. They are summed in a float, which holds them
// exactly, as a card's units for floats would otherwise be idle.
fn with_row(sum: f32, columns: vec4u, offsets: vec4u, upper_row: u32, first: f32) -> f32 {
  const FIFTH_OF_MULTIPLIER = 0xC62F6149u;
  let is_set = ((columns + upper_row) ^ vec4u(tile.scramble.y)) * FIFTH_OF_MULTIPLIER + offsets <= LARGEST_FIFTH;
  let one = select(sum, sum + first, is_set.x);
  let two = select(one, one + 2 * first, is_set.y);
  let three = select(two, two + 4 * first, is_set.z);
  return select(three, three + 8 * first, is_set.w);
}

const LOW_BITS_ARE_UNITS = 8388608f;

var<workgroup> upper_rows: array<vec4u, 64>;  // two for each repeat

// By first draws alone. The grid's x and y are columns and rows of words. The rows of a word are
// spelt out, as not every compiler keeps an array in registers.
@compute @workgroup_size(THREADS)
fn draw_repeats(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = anchor_at(vec2u(), id.xy, 0u);
  if (thread < 8u) {
    row_terms[thread] = row_term(first.z + thread);
  }
  if (thread < 2u * tile.z.repeats) {
    let z = first.z + thread / 2u * PERIOD + thread % 2u * 4u;
    upper_rows[thread] = vec4u(row_term(z).y, row_term(z + 1u).y, row_term(z + 2u).y, row_term(z + 3u).y);
  }
  workgroupBarrier();
  if (id.x >= tile.seeds * tile.seed_columns) {
    return;
  }
  let seed = seed_of(first);
  let columns = columns_at(seed, first.x);
  var classes = Classes();
  let k0 = add_classes(&classes, columns, 0u);
  let k1 = add_classes(&classes, columns, 1u);
  let k2 = add_classes(&classes, columns, 2u);
  let k3 = add_classes(&classes, columns, 3u);
  let k4 = add_classes(&classes, columns, 4u);
  let k5 = add_classes(&classes, columns, 5u);
  let k6 = add_classes(&classes, columns, 6u);
  let k7 = add_classes(&classes, columns, 7u);
  bitmap[index_of(tile.layers, id.xy)] = classes.parities;

  for (var pair = 0u; 2u * pair < tile.x.repeats; pair++) {
    let west = columns_at(seed, first.x + 2u * pair * PERIOD).upper;
    let east = columns_at(seed, first.x + (2u * pair + 1u) * PERIOD).upper;
    for (var first_z = 0u; first_z < 2u; first_z++) {
      let c0 = placed(classes, west, east, 0u);
      let c1 = placed(classes, west, east, 1u);
      let c2 = placed(classes, west, east, 2u);
      let c3 = placed(classes, west, east, 3u);
      let c4 = placed(classes, west, east, 4u);
      let c5 = placed(classes, west, east, 5u);
      let c6 = placed(classes, west, east, 6u);
      let c7 = placed(classes, west, east, 7u);
      classes.parities = ~classes.parities;
      for (var repeat_z = first_z; repeat_z < tile.z.repeats; repeat_z += 2u) {
        let north = upper_rows[2u * repeat_z];
        let south = upper_rows[2u * repeat_z + 1u];
        var low = with_row(LOW_BITS_ARE_UNITS, c0, k0, north.x, 0x1);
        low = with_row(low, c1, k1, north.y, 0x10);
        low = with_row(low, c2, k2, north.z, 0x100);
        low = with_row(low, c3, k3, north.w, 0x1000);
        var high = with_row(LOW_BITS_ARE_UNITS, c4, k4, south.x, 0x1);
        high = with_row(high, c5, k5, south.y, 0x10);
        high = with_row(high, c6, k6, south.z, 0x100);
        high = with_row(high, c7, k7, south.w, 0x1000);
        let word = (bitcast<u32>(low) & 0xFFFFu) | (bitcast<u32>(high) << 16u);
        bitmap[index_of(pair * tile.z.repeats + repeat_z, id.xy)] = word;
      }
    }
  }
}
