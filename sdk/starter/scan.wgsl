// Scores every cell of one anchor. slimelab puts its own shaders before this one: see tile.wgsl and
// anchors.wgsl in its share/slimelab/src/webgpu/.
fn scan(anchor: Anchor, seed: Long) {
  var score = 0;
  for (var i = 0u; i < stencil.count; i++) {
    let cell = stencil.cells[i];
    if (is_slime(seed, anchor.x + cell.dx, anchor.z + cell.dz)) {
      score += cell.weight;
    }
  }
  if (score >= tile.threshold) {
    report(anchor, score);
  }
}
