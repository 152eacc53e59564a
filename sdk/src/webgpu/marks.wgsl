// A list of the bitmap's words. One kernel marks the few that matter, and the next shares them out
// evenly. So the first needs few registers, and the second has no idle lanes.

struct Marks {
  count: atomic<u32>,  // if there was no room for them, all words are marked
  list: array<u32>,  // by index_of()
}

@group(0) @binding(5) var<storage, read_write> marks: Marks;

@compute @workgroup_size(1)
fn reset_marks() {
  atomicStore(&marks.count, tile.own[0].x);
}

var<workgroup> own_marks: atomic<u32>;
var<workgroup> first_slot: u32;

// All threads of a workgroup call it together, as one counter could not serve each by itself. The
// low half of `bits` stands for the 16 words from `top` down, and the high half for those to their east.
fn mark(thread: u32, layer: u32, top: vec2u, bits: u32) {
  if (thread == 0u) {
    atomicStore(&own_marks, 0u);  // wgpu-native does not clear a workgroup's memory
  }
  workgroupBarrier();
  var slot = 0u;
  if (bits != 0u) {
    slot = atomicAdd(&own_marks, countOneBits(bits));
  }
  workgroupBarrier();
  if (thread == 0u && atomicLoad(&own_marks) != 0u) {
    first_slot = atomicAdd(&marks.count, atomicLoad(&own_marks));
  }
  workgroupBarrier();
  slot += first_slot;
  for (var left = bits; left != 0u && slot < arrayLength(&marks.list); left &= left - 1u) {
    let bit = firstTrailingBit(left);
    marks.list[slot] = index_of(layer, top + vec2u(bit / 16u, bit % 16u));
    slot++;
  }
}

// How many of the 16 rows of words from `top` down have anchors.
fn anchor_rows_from(top: u32) -> u32 {
  return min((tile.z.anchors + 7u) / 8u - top, 16u);
}

struct Marked {
  count: u32,
  is_all: bool,
}

fn all_marked() -> Marked {
  let count = atomicLoad(&marks.count);
  let is_all = count > arrayLength(&marks.list);
  return Marked(select(count, tile.layers * tile.rows * tile.pitch, is_all), is_all);
}

fn marked_index(marked: Marked, number: u32) -> u32 {
  if (marked.is_all) {
    return number;
  }
  return marks.list[number];
}

struct Place {
  layer: u32,
  word: vec2u,
}

fn place_of(index: u32) -> Place {
  let row = index / tile.pitch;
  let layer = row / tile.rows;
  return Place(layer, vec2u(index - row * tile.pitch, row - layer * tile.rows));
}
