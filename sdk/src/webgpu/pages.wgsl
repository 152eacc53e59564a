// Draws a tile by Bedrock Edition's rule, from those pages of bedrock/table.hpp that it needs. A
// page has a word for each thread.

const PAGE_BITS = 12u;

struct Pages {
  slots: array<u32, (1u << (32u - PAGE_BITS))>,  // by page
  words: array<u32>,  // by slot
}

@group(0) @binding(4) var<storage, read_write> pages: Pages;

// The numbers of the pages are in `extra` from tile.own[0].x on, and the first gets the slot .y.
@compute @workgroup_size(THREADS)
fn fill_pages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let page = extra[tile.own[0].x + group.x];
  let slot = tile.own[0].y + group.x;
  var word = 0u;
  for (var bit = 0u; bit < 32u; bit++) {
    word |= u32(is_slime_in_bedrock((page << PAGE_BITS) + 32u * thread + bit)) << bit;
  }
  pages.words[slot * THREADS + thread] = word;
  if (thread == 0u) {
    pages.slots[page] = slot;
  }
}

fn table_word(key: u32) -> u32 {
  return pages.words[pages.slots[key >> PAGE_BITS] * THREADS + key / 32u % THREADS];
}

fn swapped(bits: vec4u, keys: vec4u, distance: u32, lower: u32) -> vec4u {
  let by = keys & vec4u(distance);
  return ((bits >> by) & vec4u(lower)) | ((bits << by) & vec4u(~lower));
}

// 32 rows of four columns, from a z that is a multiple of 32.
fn rows_at(x: u32, z: u32) -> vec4u {
  let keys = ((LANES + x) * 0x1F1F1F1Fu) ^ vec4u(z);
  var bits = vec4u(table_word(keys.x), table_word(keys.y), table_word(keys.z), table_word(keys.w));
  bits = swapped(bits, keys, 1u, 0x55555555u);
  bits = swapped(bits, keys, 2u, 0x33333333u);
  bits = swapped(bits, keys, 4u, 0x0F0F0F0Fu);
  bits = swapped(bits, keys, 8u, 0x00FF00FFu);
  return swapped(bits, keys, 16u, 0x0000FFFFu);
}

// From the low 8 bits of each of its columns.
fn word_of(columns: vec4u) -> u32 {
  var bits = columns & vec4u(0xFFu);
  bits = (bits | (bits << vec4u(12u))) & vec4u(0x000F000Fu);
  bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
  bits = ((bits | (bits << vec4u(3u))) & vec4u(0x11111111u)) << LANES;
  return bits.x | bits.y | bits.z | bits.w;
}

const PAGED_ROWS = 32u;  // of words, for a thread

// The grid's x and y are columns and stretches of rows.
@compute @workgroup_size(THREADS)
fn draw_from_pages(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= tile.seeds * tile.seed_columns) {
    return;
  }
  let top = id.y * PAGED_ROWS;
  let first = anchor_at(vec2u(), vec2u(id.x, top), 0u);
  let skipped = first.z % 32u;
  var z = first.z - skipped;
  var above = rows_at(first.x, z);
  let end = min(top + PAGED_ROWS, tile.rows);
  for (var row = top; row < end; row += 4u) {
    z += 32u;
    let below = rows_at(first.x, z);
    let columns = (above >> vec4u(skipped)) | ((below << vec4u(1u)) << vec4u(31u - skipped));
    for (var i = 0u; i < min(4u, end - row); i++) {
      bitmap[index_of(0u, vec2u(id.x, row + i))] = word_of(columns >> vec4u(8u * i));
    }
    above = below;
  }
}
