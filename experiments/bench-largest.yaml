name: bench-largest
description: The figures of docs/performance.md for the largest shapes.
seeds: [1]
warmup: 1
repeats: 3
cases:
  - {name: rectangles in a world, largest: rectangle, regions: [world], devices: [cuda]}
  - {name: groups in a world, largest: group, regions: [world], scanners: [groups], devices: [cuda]}
  - {name: groups on one core, largest: group, radius: 8192, scanners: [direct, groups], devices: [cpu], threads: 1}
