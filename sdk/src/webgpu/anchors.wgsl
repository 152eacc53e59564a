// What an AnchorScanner's shader has beside tile.wgsl.

struct Cell {
  dx: u32,
  dz: u32,
  weight: i32,
}

struct Stencil {
  count: u32,
  cells: array<Cell>,
}

@group(0) @binding(3) var<storage, read_write> stencil: Stencil;

// A thread takes an anchor.
@compute @workgroup_size(128)
fn scan_tile(@builtin(global_invocation_id) thread: vec3u) {
  let anchor = anchor_at(vec2u(), vec2u(thread.x / 32u, thread.y), thread.x % 32u);
  if (anchor.is_in_tile) {
    scan(anchor, seed_of(anchor));
  }
  check_loops();
}
