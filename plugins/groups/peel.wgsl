// Peels a tile's bitmap, as groups.hpp does. A thread walks down a column of words in both sheets of
// a layer, with the columns to either side. The few words with traces go in a queue, which has room
// for all, and the threads then share it for the floods.

const ROWS = 12u;

var<workgroup> queue: array<u32, 2u * ROWS * THREADS>;  // the parity, the row and the thread
var<workgroup> queued: atomic<u32>;

// The west, the own and the east word of a row.
alias Three = vec3u;

fn raised(above: Three, word: Three, rows: u32) -> Three {
  return (word << Three(4u * rows)) | (above >> Three(32u - 4u * rows));
}

// One round for the words raised(above, word, 1). Their outer edges come out wrong.
fn peeled(above: Three, word: Three) -> Three {
  const FIRST = Three(0x11111111u);
  const LAST = Three(0x88888888u);
  let own = raised(above, word, 1u);
  let north = raised(above, word, 2u);
  let west = ((own << Three(1u)) & ~FIRST) | ((Three(0u, own.xy) >> Three(3u)) & FIRST);
  let east = ((own >> Three(1u)) & ~LAST) | ((Three(own.yz, 0u) << Three(3u)) & LAST);
  return own & ((north & word) | (west & east) | ((north | word) & (west | east)));
}

// The last row before each round.
struct Peeling {
  first: Three,
  second: Three,
  third: Three,
}

// Takes the next row, and returns the traces of its own word.
fn peel_on(above: ptr<function, Peeling>, words: Three) -> u32 {
  let once = peeled((*above).first, words);
  let twice = peeled((*above).second, once);
  let thrice = peeled((*above).third, twice);
  *above = Peeling(words, once, twice);
  return vec4u(words.y, once.y, twice.y, thrice.y)[ROUNDS];
}

struct Sheets {
  even: Three,
  odd: Three,
}

fn three_from(layer: u32, west: vec2u) -> Sheets {
  let a = sheets_at(layer, west);
  let b = sheets_at(layer, west + vec2u(1u, 0u));
  let c = sheets_at(layer, west + vec2u(2u, 0u));
  return Sheets(Three(a.x, b.x, c.x), Three(a.y, b.y, c.y));
}

// Those of one word of anchors, worked out again.
fn traces_of(layer: u32, parity: u32, word: vec2u) -> u32 {
  var peeling = Peeling();
  var traces = 0u;
  for (var row = 0u; row < 2u; row++) {
    let sheets = three_from(layer, word + vec2u(0u, row));
    traces = peel_on(&peeling, select(sheets.even, sheets.odd, parity == 1u));
  }
  return traces;
}

// As peeling::Flood: false if the traces, and all that they are joined to, are too few.
fn may_reach(traces: u32, seed: Long, x: u32, z: u32) -> bool {
  const PITCH = 128;
  let enough = u32(min(tile.threshold, 32));
  var places: array<i32, 36>;
  var size = 0u;
  for (var left = traces; left != 0u; left &= left - 1u) {
    let bit = i32(firstTrailingBit(left));
    places[size] = bit % 4 + bit / 4 * PITCH;
    size++;
  }
  for (var step = 0u; step < 4u * size && size < enough; step++) {
    let place = places[step / 4u] + vec4i(1, -1, PITCH, -PITCH)[step % 4u];
    let dz = (place + PITCH / 2) >> 7u;
    if (!is_slime(seed, x + u32(place - dz * PITCH), z + u32(dz))) {
      continue;
    }
    var known = 0u;
    while (known < size && places[known] != place) {
      known++;
    }
    places[known] = place;
    size = max(size, known + 1u);
  }
  return size >= enough;
}

// Each trace is reported at its anchor, as TraceOffset has it.
fn flood_word(layer: u32, parity: u32, word: vec2u) {
  let repeat = repeat_of(layer, parity);
  let first = anchor_at(repeat, word, 0u);
  let traces = traces_of(layer, parity, word);
  if (!first.is_in_tile || !may_reach(traces, seed_of(first), first.x + 4u, first.z + 8u - ROUNDS)) {
    return;
  }
  for (var left = traces; left != 0u; left &= left - 1u) {
    let anchor = anchor_at(repeat, word, firstTrailingBit(left));
    if (anchor.is_in_tile) {
      report(anchor, 1);
    }
  }
}

@compute @workgroup_size(THREADS)
fn peel(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = group.xy * vec2u(THREADS, ROWS);
  if (thread == 0u) {
    atomicStore(&queued, 0u);  // wgpu-native does not clear a workgroup's memory
  }
  workgroupBarrier();

  if (anchor_at(vec2u(), corner + vec2u(thread, 0u), 0u).is_in_tile) {
    var even = Peeling();
    var odd = Peeling();
    for (var row = 0u; row < min(ROWS + 1u, tile.rows - corner.y); row++) {
      let sheets = three_from(group.z, corner + vec2u(thread, row));
      if (peel_on(&even, sheets.even) != 0u && row > 0u) {
        queue[atomicAdd(&queued, 1u)] = ((row - 1u) << 8u) | thread;
      }
      if (REPEATS && peel_on(&odd, sheets.odd) != 0u && row > 0u) {
        queue[atomicAdd(&queued, 1u)] = (1u << 16u) | ((row - 1u) << 8u) | thread;
      }
    }
  }
  workgroupBarrier();

  for (var i = thread; i < atomicLoad(&queued); i += THREADS) {
    flood_word(group.z, queue[i] >> 16u, corner + vec2u(queue[i] & 0xFFu, (queue[i] >> 8u) & 0xFFu));
  }
  check_loops();
}
