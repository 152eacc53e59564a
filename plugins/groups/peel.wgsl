// Peels a tile's bitmap, as groups.hpp does. In `peel` a thread walks down two columns of words in
// both sheets of a layer, with the columns to either side, and marks the few words with traces.
// `flood` takes those.

const ROWS = 16u;

// Four words side by side.
alias Row = vec4u;

fn raised(above: Row, words: Row, rows: u32) -> Row {
  return (words << Row(4u * rows)) | (above >> Row(32u - 4u * rows));
}

// One round for raised(above, words, 1). Their outer edges come out wrong.
fn peeled(above: Row, words: Row) -> Row {
  const FIRST = Row(0x11111111u);
  const LAST = Row(0x88888888u);
  let own = raised(above, words, 1u);
  let north = raised(above, words, 2u);
  let west = ((own << Row(1u)) & ~FIRST) | ((Row(0u, own.xyz) >> Row(3u)) & FIRST);
  let east = ((own >> Row(1u)) & ~LAST) | ((Row(own.yzw, 0u) << Row(3u)) & LAST);
  return own & ((north & words) | (west & east) | ((north | words) & (west | east)));
}

// The last row before each round.
struct Peeling {
  first: Row,
  second: Row,
  third: Row,
}

// Takes the next row, and returns the traces of its two inner words.
fn peel_on(above: ptr<function, Peeling>, words: Row) -> vec2u {
  let once = peeled((*above).first, words);
  let twice = peeled((*above).second, once);
  let thrice = peeled((*above).third, twice);
  *above = Peeling(words, once, twice);
  return array(words, once, twice, thrice)[ROUNDS].yz;
}

struct Sheets {
  even: Row,
  odd: Row,
}

fn row_from(layer: u32, west: vec2u) -> Sheets {
  let a = sheets_at(layer, west);
  let b = sheets_at(layer, west + vec2u(1u, 0u));
  let c = sheets_at(layer, west + vec2u(2u, 0u));
  let d = sheets_at(layer, west + vec2u(3u, 0u));
  return Sheets(Row(a.x, b.x, c.x, d.x), Row(a.y, b.y, c.y, d.y));
}

@compute @workgroup_size(THREADS)
fn peel(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let top = id.xy * vec2u(2u, ROWS);
  let end = select(0u, anchor_rows_from(top.y) + 1u, top.x < tile.seeds * tile.seed_columns);
  var even = Peeling();
  var odd = Peeling();
  var rows = vec2u();
  for (var row = 0u; row < end; row++) {
    let sheets = row_from(id.z, top + vec2u(0u, row));
    let traces = peel_on(&even, sheets.even) | (peel_on(&odd, sheets.odd) * u32(REPEATS));
    rows |= min(traces, vec2u(1u)) << vec2u(row);
  }
  mark(thread, id.z, top, (rows.x >> 1u) | ((rows.y >> 1u) << 16u));
}

// Those of one word of anchors in either sheet, worked out again.
fn traces_of(place: Place) -> vec2u {
  let above = row_from(place.layer, place.word);
  let own = row_from(place.layer, place.word + vec2u(0u, 1u));
  var even = Peeling();
  var odd = Peeling();
  peel_on(&even, above.even);
  peel_on(&odd, above.odd);
  return vec2u(peel_on(&even, own.even).x, peel_on(&odd, own.odd).x * u32(REPEATS));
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
fn flood_word(place: Place, parity: u32, traces: u32) {
  let repeat = repeat_of(place.layer, parity);
  let first = anchor_at(repeat, place.word, 0u);
  if (!first.is_in_tile || !may_reach(traces, seed_of(first), first.x + 4u, first.z + 8u - ROUNDS)) {
    return;
  }
  for (var left = traces; left != 0u; left &= left - 1u) {
    let anchor = anchor_at(repeat, place.word, firstTrailingBit(left));
    if (anchor.is_in_tile) {
      report(anchor, 1);
    }
  }
}

@compute @workgroup_size(THREADS)
fn flood(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let marked = all_marked();
  for (var number = id.x; number < marked.count; number += groups.x * THREADS) {
    let place = place_of(marked_index(marked, number));
    for (var traces = traces_of(place); any(traces != vec2u());) {
      let parity = u32(traces.x == 0u);
      flood_word(place, parity, traces[parity]);
      traces = vec2u(0u, traces.y * (1u - parity));
    }
  }
  check_loops();
}
